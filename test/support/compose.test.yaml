# One image name for every test run, so that images do not pile up.
services:
  api:
    image: lemming-test-service
    env_file: !reset []
  worker:
    image: lemming-test-service
