#!/usr/bin/env python
"""Starts a Beam worker for the task manager that calls it: Beam's PROCESS environment."""

import argparse
import os

import grpc
from apache_beam.portability.api import beam_provision_api_pb2 as messages
from apache_beam.portability.api import beam_provision_api_pb2_grpc as services
from apache_beam.runners.worker import sdk_worker_main
from google.protobuf import json_format

parser = argparse.ArgumentParser()
parser.add_argument("--id")
parser.add_argument("--provision_endpoint")
arguments = parser.parse_known_args()[0]

with grpc.insecure_channel(arguments.provision_endpoint) as channel:
    request = messages.GetProvisionInfoRequest()
    info = (
        services.ProvisionServiceStub(channel)
        .GetProvisionInfo(request, metadata=[("worker_id", arguments.id)])
        .info
    )
os.environ |= {
    "WORKER_ID": arguments.id,
    "CONTROL_API_SERVICE_DESCRIPTOR": f'url: "{info.control_endpoint.url}"',
    "LOGGING_API_SERVICE_DESCRIPTOR": f'url: "{info.logging_endpoint.url}"',
    "PIPELINE_OPTIONS": json_format.MessageToJson(info.pipeline_options),
}
sdk_worker_main.main([])
