"""Where a job runs. All use of Beam's private parts is here."""
