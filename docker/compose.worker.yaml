# A worker on a machine of its own. It needs no project files and no model keys.
# docs/self-hosting.md has the steps.
name: lemming-worker

services:
  worker:
    extends: { file: ../compose.yaml, service: worker }
    depends_on: !reset []
    environment:
      LEMMING_URL: ${LEMMING_URL:?set it to the address of the API, such as http://10.0.0.1:8999}
      REDIS_URL: ${REDIS_URL:?set it like redis://:PASSWORD@10.0.0.1:6379}
      LEMMING_WORKER_TOKEN: ${LEMMING_WORKER_TOKEN:?set it to the worker token of the server}
      LEMMING_WORKER_NAME:

volumes:
  worker:
  secrets:
