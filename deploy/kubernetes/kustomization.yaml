# docs/cluster.md says how to use this.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: pawl
resources:
  - namespace.yaml
  - coordinator.yaml
  - trainer.yaml
  - worker.yaml
  - dashboard.yaml
labels:
  - pairs:
      app.kubernetes.io/name: pawl
    includeSelectors: true
patches:
  - path: confined.yaml
    target:
      kind: Deployment|StatefulSet
  - path: member.yaml
    target:
      kind: Deployment
images:
  - name: pawl
    # The registry that you pushed the image to.
    newName: pawl
    newTag: "0.2.0"
