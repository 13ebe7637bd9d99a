# For Traefik's Helm chart. Gateway API has no way to say these.
providers:
  kubernetesGateway: {enabled: true}
gateway: {enabled: false}
ports:
  web: {port: 8000, exposedPort: 80}
  websecure:
    port: 8443
    exposedPort: 443
    transport:
      # Otherwise a request must be read within 60 s, and a player's stream lasts a whole match.
      respondingTimeouts: {readTimeout: 0s}
service:
  # So that Traefik sees each player's own address.
  spec: {externalTrafficPolicy: Local}
