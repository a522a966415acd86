# Goes over docker/compose.worker.yaml.
services:
  worker:
    image: lemming-test-service
