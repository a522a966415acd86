allow_hosts:
  - packages.example.com
