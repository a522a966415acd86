# One image name for every test run, so that each builds on the last one's cache.
services:
  api:
    image: lemming-test-service
    env_file: !override ['${TEST_ENV_FILE}']
  worker:
    image: lemming-test-service
  host-models:
    image: lemming-test-service
  # A stand-in for cloudflared: it prints its arguments and names a quick tunnel, and opens none.
  tunnel:
    image: lemming-test-service
    init: true
    entrypoint:
      - node
      - -e
      - |
        console.log(process.argv.slice(1).join(' '));
        const [host, port] = process.argv[process.argv.indexOf('--metrics') + 1].split(':');
        const answers = { '/quicktunnel': '{"hostname":"made-up-words.trycloudflare.com"}' };
        http.createServer(({ url }, response) => response.end(answers[url])).listen(port, host);
