# Opens the API and Redis to workers on other machines. Neither is encrypted, so use a private network or a VPN.
# docs/self-hosting.md has the steps.
services:
  api:
    ports:
      - ${LEMMING_PRIVATE_ADDRESS:?set it to the address of this machine on the private network}:${LEMMING_PORT:-8999}:8999
  redis:
    ports: ['${LEMMING_PRIVATE_ADDRESS}:${LEMMING_REDIS_PORT:-6379}:6379']
