# The API over HTTP, straight to each service: Connect, gRPC-Web, /api/ and the sockets. Without
# this route, web gets it all and passes it on, with a gRPC hop for every message.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: direct
  labels: {trickhall/route: direct}
spec:
  parentRefs: [{name: trickhall, sectionName: https}]
  hostnames: [from-the-route-web]
  rules:
    - matches:
        - path: {value: /socket/lobby}
        - path: {value: /browser}
        - path: {value: /trickhall.lobby.v1.AccountService}
        - path: {value: /api/trickhall.lobby.v1.AccountService}
        - path: {value: /trickhall.lobby.v1.SignInService}
        - path: {value: /api/trickhall.lobby.v1.SignInService}
        - path: {value: /trickhall.lobby.v1.WaysInService}
        - path: {value: /api/trickhall.lobby.v1.WaysInService}
        - path: {value: /trickhall.lobby.v1.DeviceService}
        - path: {value: /api/trickhall.lobby.v1.DeviceService}
        - path: {value: /trickhall.lobby.v1.TokenService}
        - path: {value: /api/trickhall.lobby.v1.TokenService}
        - path: {value: /trickhall.lobby.v1.DataService}
        - path: {value: /api/trickhall.lobby.v1.DataService}
        - path: {value: /trickhall.lobby.v1.ProfileService}
        - path: {value: /api/trickhall.lobby.v1.ProfileService}
        - path: {value: /trickhall.lobby.v1.PlayService}
        - path: {value: /api/trickhall.lobby.v1.PlayService}
        - path: {value: /trickhall.lobby.v1.DailyService}
        - path: {value: /api/trickhall.lobby.v1.DailyService}
        - path: {value: /trickhall.lobby.v1.ChallengeService}
        - path: {value: /api/trickhall.lobby.v1.ChallengeService}
        - path: {value: /trickhall.lobby.v1.RoomService}
        - path: {value: /api/trickhall.lobby.v1.RoomService}
        - path: {value: /trickhall.lobby.v1.MatchmakingService}
        - path: {value: /api/trickhall.lobby.v1.MatchmakingService}
        - path: {value: /trickhall.lobby.v1.SocialService}
        - path: {value: /api/trickhall.lobby.v1.SocialService}
        - path: {value: /trickhall.lobby.v1.TournamentService}
        - path: {value: /api/trickhall.lobby.v1.TournamentService}
      backendRefs: [{name: trickhall-lobby, port: 7421}]
      timeouts: {request: 0s}
    - matches:
        - path: {value: /socket/table}
        - path: {value: /trickhall.table.v1.TableService}
        - path: {value: /api/trickhall.table.v1.TableService}
      backendRefs: [{name: trickhall-table, port: 7421}]
      timeouts: {request: 0s}
    - matches:
        - path: {value: /trickhall.ranking.v1.RankingService}
        - path: {value: /api/trickhall.ranking.v1.RankingService}
      backendRefs: [{name: trickhall-ranking, port: 7421}]
      timeouts: {request: 0s}
    - matches:
        - path: {value: /trickhall.replay.v1.ReplayService}
        - path: {value: /api/trickhall.replay.v1.ReplayService}
        - path: {value: /trickhall.replay.v1.ResultsService}
        - path: {value: /api/trickhall.replay.v1.ResultsService}
      backendRefs: [{name: trickhall-replay, port: 7421}]
      timeouts: {request: 0s}
    - matches:
        - path: {value: /trickhall.ai.v1.AdviceService}
        - path: {value: /api/trickhall.ai.v1.AdviceService}
      backendRefs: [{name: trickhall-ai, port: 7421}]
      timeouts: {request: 0s}
    - matches:
        - path: {value: /trickhall.voice.v1.ChatService}
        - path: {value: /api/trickhall.voice.v1.ChatService}
        - path: {value: /trickhall.voice.v1.CallService}
        - path: {value: /api/trickhall.voice.v1.CallService}
      backendRefs: [{name: trickhall-voice, port: 7421}]
      timeouts: {request: 0s}
