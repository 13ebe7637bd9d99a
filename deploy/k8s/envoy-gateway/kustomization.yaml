# The production overlay, behind Envoy Gateway 1.6 or newer.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: trickhall
resources: [../production, traffic.yaml]
