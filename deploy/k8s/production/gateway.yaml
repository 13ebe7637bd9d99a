apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata:
  name: trickhall
spec:
  gatewayClassName: example
  listeners:
    - {name: http, port: 80, protocol: HTTP}
    # One for both names: where two listeners share a certificate, Envoy Gateway turns HTTP/2 off.
    - name: https
      port: 443
      protocol: HTTPS
      tls: {certificateRefs: [{name: trickhall-public}]}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: to-https
spec:
  parentRefs: [{name: trickhall, sectionName: http}]
  hostnames: [play.example.com]
  rules:
    - filters: [{type: RequestRedirect, requestRedirect: {scheme: https, statusCode: 301}}]
---
# A stream lasts as long as a match, so no route has a time limit. Heartbeats and pings keep it
# from ever being idle for long.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: web
spec:
  parentRefs: [{name: trickhall, sectionName: https}]
  hostnames: [play.example.com]
  rules:
    - backendRefs: [{name: trickhall-web, port: 7421}]
      timeouts: {request: 0s}
      filters:
        - type: ResponseHeaderModifier
          responseHeaderModifier:
            set: [{name: Strict-Transport-Security, value: max-age=31536000}]
---
# The public services, and no others. It is not a GRPCRoute, because those cannot set a timeout,
# and not every gateway applies a BackendTLSPolicy to them.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: grpc
spec:
  parentRefs: [{name: trickhall, sectionName: https}]
  hostnames: [api.example.com]
  rules:
    - matches:
        - path: {value: /trickhall.lobby.v1.AccountService}
        - path: {value: /trickhall.lobby.v1.SignInService}
        - path: {value: /trickhall.lobby.v1.WaysInService}
        - path: {value: /trickhall.lobby.v1.DeviceService}
        - path: {value: /trickhall.lobby.v1.TokenService}
        - path: {value: /trickhall.lobby.v1.DataService}
        - path: {value: /trickhall.lobby.v1.ProfileService}
        - path: {value: /trickhall.lobby.v1.PlayService}
        - path: {value: /trickhall.lobby.v1.DailyService}
        - path: {value: /trickhall.lobby.v1.ChallengeService}
        - path: {value: /trickhall.lobby.v1.RoomService}
        - path: {value: /trickhall.lobby.v1.MatchmakingService}
        - path: {value: /trickhall.lobby.v1.SocialService}
        - path: {value: /trickhall.lobby.v1.TournamentService}
      backendRefs: [{name: trickhall-lobby, port: 7420}]
      timeouts: {request: 0s}
    - matches:
        - path: {value: /trickhall.table.v1.TableService}
      backendRefs: [{name: trickhall-table, port: 7420}]
      timeouts: {request: 0s}
    - matches:
        - path: {value: /trickhall.ranking.v1.RankingService}
      backendRefs: [{name: trickhall-ranking, port: 7420}]
      timeouts: {request: 0s}
    - matches:
        - path: {value: /trickhall.replay.v1.ReplayService}
        - path: {value: /trickhall.replay.v1.ResultsService}
      backendRefs: [{name: trickhall-replay, port: 7420}]
      timeouts: {request: 0s}
    - matches:
        - path: {value: /trickhall.ai.v1.AdviceService}
      backendRefs: [{name: trickhall-ai, port: 7420}]
      timeouts: {request: 0s}
    - matches:
        - path: {value: /trickhall.voice.v1.ChatService}
        - path: {value: /trickhall.voice.v1.CallService}
      backendRefs: [{name: trickhall-voice, port: 7420}]
      timeouts: {request: 0s}
