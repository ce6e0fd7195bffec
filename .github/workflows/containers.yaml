# What needs Docker. All else is in .ci/run.
name: containers

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

env:
  MAVEN_ARGS: --batch-mode --no-transfer-progress

jobs:
  k3s:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    env:
      KUBE_BACKEND: k3s
    steps:
      - uses: actions/checkout@v4
        with: {persist-credentials: false}
      - uses: actions/setup-java@v4
        with: {distribution: temurin, java-version: "17", cache: maven}
      # The tests install Helm, Prometheus, Firefox and their other tools with it.
      - uses: mamba-org/setup-micromamba@v2
      - run: mvn verify -Pslow

  image:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    services:
      registry:
        image: registry:2
        ports: ["127.0.0.1:5000:5000"]
    env:
      IMAGE: 127.0.0.1:5000/drover:test
    steps:
      - uses: actions/checkout@v4
        with: {persist-credentials: false}
      - uses: actions/setup-java@v4
        with: {distribution: temurin, java-version: "17", cache: maven}
      - uses: docker/setup-qemu-action@v3
        with: {platforms: arm64}
      - name: Push both platforms
        run: >-
          mvn package -DskipTests -Pimage -Dimage.goal=build -Dimage.name="$IMAGE"
          -Djib.allowInsecureRegistries=true
      - name: Run each, read-only and with a memory limit
        run: |
          for platform in linux/amd64 linux/arm64; do
            run=(docker run --rm --pull always --platform "$platform" --read-only --network none --memory 1000m)
            test "$("${run[@]}" --entrypoint id "$IMAGE" -u)" = 65532
            "${run[@]}" --env JAVA_TOOL_OPTIONS=-XX:+PrintFlagsFinal "$IMAGE" --version > said
            grep '^drover ' said
            test "$(awk '$2 == "MaxHeapSize" {print int($4 / 1048576)}' said)" = 700
          done

  deploy:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        way: [chart, chart-with-hub, camel-k]
    env:
      KUBECONFIG: ${{ github.workspace }}/host.kubeconfig
    steps:
      - uses: actions/checkout@v4
        with: {persist-credentials: false}
      - uses: actions/setup-java@v4
        with: {distribution: temurin, java-version: "17", cache: maven}
      - uses: azure/setup-helm@v4
        with: {version: v4.2.0}
      - uses: helm/kind-action@v1
        with: {install_only: true, version: v0.31.0, kubectl_version: v1.34.3}

      - name: Start a cluster for Drover, with its image, and an edge
        run: |
          mvn package -DskipTests -Pimage
          kind create cluster --name edge --image kindest/node:v1.34.3 --kubeconfig edge.kubeconfig
          kind create cluster --name host --image kindest/node:v1.34.3 --wait 3m
          kind load docker-image --name host "$(./drover --version | tr ' ' :)"
          # Drover's pods reach the edge over Docker's network.
          address=$(docker inspect --format '{{.NetworkSettings.Networks.kind.IPAddress}}' edge-control-plane)
          sed "s|server: .*|server: https://$address:6443|" edge.kubeconfig > edge-inside.kubeconfig

      - name: Install the chart, and deliver
        if: matrix.way == 'chart'
        run: |
          helm install drover deploy/chart --namespace drover --create-namespace --wait --timeout 5m
          .github/deliver host.kubeconfig edge.kubeconfig edge-inside.kubeconfig

      - name: Install the chart with a hub of its own, and deliver
        if: matrix.way == 'chart-with-hub'
        run: |
          images=$(docker exec host-control-plane kubeadm config images list --kubernetes-version v1.34.3)
          helm install drover deploy/chart --namespace drover --create-namespace --wait --timeout 10m \
            --set "hub.enabled=true,hub.images.registry=${images%%/*}"
          kubectl --namespace drover get secret drover-hub-admin --output jsonpath='{.data.kubeconfig}' |
            base64 --decode > hub.kubeconfig
          kubectl --namespace drover port-forward service/drover-hub 6443:https > forward.log 2>&1 &
          timeout 60 sh -c 'until kubectl --kubeconfig hub.kubeconfig get --raw /readyz; do sleep 1; done'
          .github/deliver hub.kubeconfig edge.kubeconfig edge-inside.kubeconfig

      - name: Run the Integration that has a route of its own, and deliver
        if: matrix.way == 'camel-k'
        run: |
          kubectl create namespace camel-k
          kubectl apply --server-side -k 'github.com/apache/camel-k/install/overlays/kubernetes/descoped?ref=v2.10.1'
          kubectl wait --for condition=Established crd --all
          # The operator wants a registry, though it builds nothing here.
          kubectl apply --filename - <<'YAML'
          apiVersion: camel.apache.org/v1
          kind: IntegrationPlatform
          metadata: {name: camel-k, namespace: camel-k}
          spec: {build: {registry: {address: unused.invalid}}}
          YAML
          ./drover install
          kubectl apply --filename deploy/camel-k/rbac.yaml --filename deploy/camel-k/integration-with-route.yaml
          kubectl --namespace drover-system wait integration/drover --for condition=Ready --timeout 10m
          .github/deliver host.kubeconfig edge.kubeconfig edge-inside.kubeconfig
          kubectl --kubeconfig edge.kubeconfig --namespace trial wait configmap/note --for 'jsonpath={.data.edge}=edge'

      - name: Show what went wrong
        if: failure()
        run: |
          kubectl get pods,events --all-namespaces
          for namespace in drover drover-system camel-k; do
            kubectl --namespace "$namespace" get pods --output name |
              xargs -r -n 1 kubectl --namespace "$namespace" logs --all-containers --prefix --tail 200 || true
          done
