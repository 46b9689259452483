#!/usr/bin/env bash
# Builds the Flex Template and starts it every night, under accounts with the least roles.
# Run it again to change the schedule. docs/deploying.md explains the variables.
set -euo pipefail
: "${PROJECT:?}" "${REGION:?}" "${IMAGE:?}" "${INPUT:?}" "${OUTPUT:?}" "${STAGING:?}"
export CLOUDSDK_CORE_PROJECT=$PROJECT

worker=mainevent-worker@$PROJECT.iam.gserviceaccount.com
starter=mainevent-starter@$PROJECT.iam.gserviceaccount.com
template=$STAGING/template.json
IFS=/ read -r registry registry_project repository _ <<<"$IMAGE"

# A new account takes a while to become known to each service, which until then refuses it.
patiently() {
  for _ in {1..11}; do
    "$@" && return
    sleep 10
  done
  "$@"
}
account() {
  if ! gcloud iam service-accounts describe "$1" >/dev/null 2>&1; then
    gcloud iam service-accounts create "${1%@*}"
    patiently gcloud iam service-accounts describe "$1" >/dev/null
  fi
}
on_project() {
  patiently gcloud projects add-iam-policy-binding "$PROJECT" --member="serviceAccount:$1" --role="$2" --condition=None
}
on_bucket() {
  patiently gcloud storage buckets add-iam-policy-binding "$(cut -d/ -f1-3 <<<"$3")" --member="serviceAccount:$1" --role="$2"
}

account "$worker"
on_project "$worker" roles/dataflow.worker
on_bucket "$worker" roles/storage.objectViewer "$INPUT"
on_bucket "$worker" roles/storage.objectUser "$OUTPUT"
on_bucket "$worker" roles/storage.objectUser "$STAGING"
patiently gcloud artifacts repositories add-iam-policy-binding "$repository" --project="$registry_project" \
  --location="${registry%-docker.pkg.dev}" --member="serviceAccount:$worker" --role=roles/artifactregistry.reader

account "$starter"
on_project "$starter" roles/dataflow.developer
on_bucket "$starter" roles/storage.objectViewer "$STAGING"
patiently gcloud iam service-accounts add-iam-policy-binding "$worker" \
  --member="serviceAccount:$starter" --role=roles/iam.serviceAccountUser

gcloud dataflow flex-template build "$template" --image="$IMAGE" --sdk-language=PYTHON \
  --metadata-file="$(dirname "$0")/metadata.json"

request=$(
  TEMPLATE=$template WORKER=$worker python3 - <<'PYTHON'
import json
from os import environ as env

print(json.dumps({"launchParameter": {
    "jobName": "mainevent",
    "containerSpecGcsPath": env["TEMPLATE"],
    "parameters": {"input": env["INPUT"], "output": env["OUTPUT"], "options": env.get("OPTIONS") or "--device auto"},
    "environment": {
        "serviceAccountEmail": env["WORKER"],
        "sdkContainerImage": env["IMAGE"],
        "stagingLocation": env["STAGING"] + "/staging",
        "tempLocation": env["STAGING"] + "/temp",
        "maxWorkers": int(env.get("MAX_WORKERS", 20)),
        "diskSizeGb": 50,
    },
}}))
PYTHON
)
if gcloud scheduler jobs describe mainevent --location="$REGION" >/dev/null 2>&1; then
  verb=update headers=--update-headers
else
  verb=create headers=--headers
fi
gcloud scheduler jobs "$verb" http mainevent --location="$REGION" \
  --schedule="${SCHEDULE:-0 2 * * *}" --time-zone=Etc/UTC \
  --uri="https://dataflow.googleapis.com/v1b3/projects/$PROJECT/locations/$REGION/flexTemplates:launch" \
  "$headers"=Content-Type=application/json --message-body="$request" --oauth-service-account-email="$starter"
