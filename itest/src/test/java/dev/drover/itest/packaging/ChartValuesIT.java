package dev.drover.itest.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.itest.support.TestCluster;
import dev.drover.itest.support.pod.ChartRelease;
import dev.drover.itest.support.process.ChildProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests what the real Helm renders from the chart's values, with no cluster. */
class ChartValuesIT {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            hub.enable=true                                     | 'enable' not allowed
            replicas=two                                        | /replicas
            properties.drover\\.brake\\.object=5                | 'drover.brake.object' not allowed
            properties.drover\\.edge\\.unreachable-after=20     | /properties/drover.edge.unreachable-after
            routes.mine=text                                    | 'mine' not allowed
            dialects={kubestella}                               | /dialects/0
            hub.id=Old_Hub                                      | /hub/id
            hub.enabled=true,hub.url=http://hub.example.com     | /hub/url
            hub.enabled=true,hub.apiServer.extraArgs={v=2}      | /hub/apiServer/extraArgs/0
            hub.url=https://hub.example.com                     | set hub.enabled=true
            hub.enabled=true,hub.kubeconfigSecret=hub           | two different hubs
            hub.enabled=true,hub.oidc.clientID=drover           | hub.oidc.issuerURL and hub.oidc.clientID go together
            hub.enabled=true,hub.etcd.external.secretName=etcd  | hub.etcd.external.servers and
            hub.enabled=true,hub.service.nodePort=30443         | needs hub.service.type
            hub.enabled=true,hub.images.registry=               | needs hub.images.registry
            hub.enabled=true,hub.keys.caKey=s3cret              | hub.keys.caCert and hub.keys.caKey go together
            hub.enabled=true,hub.keys.signingKey=s3cret         | hub.keys.signingKey must be PEM
            hub.enabled=true,hub.keys.encryptionKey=s3cret      | must be 32 bytes in base64
            hub.enabled=true                                    | stored keys cannot be read without a cluster
            gateway.enabled=true                                | stored authority cannot be read without a cluster
            gateway.url=https://edges.example.com               | set gateway.enabled=true
            gateway.enabled=true,gateway.url=http://example.com | /gateway/url
            gateway.enabled=true,gateway.service.nodePort=30443 | needs gateway.service.type
            gateway.enabled=true,gateway.tls.trust=none         | /gateway/tls/trust
            properties.drover\\.gateway\\.port=8443             | 'drover.gateway.port' not allowed
            """)
    void badValuesAreRefusedWithOneErrorThatShowsNoKey(String values, String message) {
        ChildProcess.Exit exit = ChartRelease.template("--set=hub.images.registry=example.com", "--set", values);

        assertThat(exit.code()).isEqualTo(1);
        assertThat(exit.err()).contains(message).containsOnlyOnce("Error:").doesNotContain("s3cret");
    }

    @Test
    void aRouteStaysTheTextThatItWasAndAChangeRollsThePods() throws IOException {
        String text = "  # 🐑 {{ .Release.Name }} {{secret:a/b}} ${body} <no value>\t\n---\n- from: {}\n\n\n";
        List<JsonNode> first = withRoute(text);

        assertThat(one(first, "ConfigMap").at("/data/mine.yaml").asText()).isEqualTo(text);
        assertThat(one(withRoute(text), "Deployment")).isEqualTo(one(first, "Deployment"));
        assertThat(one(withRoute(text + "#"), "Deployment").at("/spec/template"))
                .isNotEqualTo(one(first, "Deployment").at("/spec/template"));
    }

    @Test
    void propertiesReachDroverAsTheyWereWritten() throws IOException {
        List<JsonNode> objects = render("""
                properties:
                  drover.brake.edges: off
                  drover.brake.objects: 1000000
                  drover.edge.exec.eks: get-token "${edge.name}" $(HOME)
                  drover.log.format: JSON
                """);

        assertThat(one(objects, "Deployment").at("/spec/template/spec/containers/0/args"))
                .extracting(JsonNode::asText)
                .containsExactly(
                        "run",
                        "--set=drover.brake.edges=off",
                        "--set=drover.brake.objects=1000000",
                        "--set=drover.edge.exec.eks=get-token \"$${edge.name}\" $$(HOME)",
                        "--set=drover.log.format=JSON");
    }

    @Test
    void theSchemaTakesEachPropertyThatTheChartDoesNotSetItself() throws IOException {
        String defaults = Files.readString(ChildProcess.PROJECT.resolve("config/application.properties"))
                .lines()
                .filter(line -> line.matches("drover\\.(?!http\\.|gateway\\.|hub\\.id).*"))
                .map(line -> "  " + line.replaceFirst("=", ": ") + "\n")
                .collect(Collectors.joining());

        assertThat(one(render("properties:\n" + defaults), "Deployment").at("/spec/template/spec/containers/0/args"))
                .hasSize(1 + (int) defaults.lines().count())
                .hasSizeGreaterThan(5);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {}                                                                     | Job        | containers     | false
            {kubeconfigSecret: hub}                                                | Deployment | initContainers | false
            {enabled: true, createSecrets: false, images: {registry: example.com}} | Deployment | initContainers | true
            """)
    void aDialectReachesTheInstallWhereverItRuns(String hub, String kind, String containers, boolean grantsOnOwnHub)
            throws IOException {
        List<JsonNode> objects = render("{dialects: [kubestellar], hub: %s}".formatted(hub));

        assertThat(objects)
                .filteredOn(object -> object.path("kind").asText().equals(kind))
                .anySatisfy(object -> assertThat(object.at("/spec/template/spec/" + containers + "/0/args"))
                        .extracting(JsonNode::asText)
                        .startsWith("install", "--dialect=kubestellar"));
        assertThat(objects.stream()
                        .anyMatch(
                                object -> object.at("/data/rbac.yaml").asText().contains("combinedstatuses")))
                .isEqualTo(grantsOnOwnHub);
    }

    @Test
    void droverMayWriteMirrorsOnlyOnRequest() throws IOException {
        JsonNode rule =
                TestCluster.yaml("{apiGroups: [''], resources: [configmaps, secrets], verbs: [create, patch, delete]}");

        assertThat(render("{}")).flatMap(ChartValuesIT::rulesOf).isNotEmpty().doesNotContain(rule);
        assertThat(render("{rbac: {collect: true}}"))
                .flatMap(ChartValuesIT::rulesOf)
                .contains(rule);
    }

    private static List<JsonNode> rulesOf(JsonNode role) {
        return role.path("rules").valueStream().toList();
    }

    @Test
    void thePodTakesFurtherSettings() throws IOException {
        JsonNode pod = one(render("""
                        image: {repository: example.com/drover, tag: '1.0'}
                        nodeSelector: {pool: system}
                        priorityClassName: high
                        extraEnv: [{name: JAVA_TOOL_OPTIONS, value: -Xss1m}]
                        extraVolumes: [{name: lib, emptyDir: {}}]
                        extraVolumeMounts: [{name: lib, mountPath: /opt/drover/lib}]
                        extraInitContainers: [{name: jars, image: jars}]
                        """), "Deployment").at("/spec/template/spec");
        JsonNode container = pod.at("/containers/0");

        assertThat(container.path("image").asText()).isEqualTo("example.com/drover:1.0");
        assertThat(container.path("env")).contains(TestCluster.yaml("{name: JAVA_TOOL_OPTIONS, value: -Xss1m}"));
        assertThat(container.path("volumeMounts"))
                .contains(TestCluster.yaml("{name: lib, mountPath: /opt/drover/lib}"));
        assertThat(pod.path("volumes")).contains(TestCluster.yaml("{name: lib, emptyDir: {}}"));
        assertThat(pod.path("initContainers")).containsExactly(TestCluster.yaml("{name: jars, image: jars}"));
        assertThat(pod.at("/nodeSelector/pool").asText()).isEqualTo("system");
        assertThat(pod.path("priorityClassName").asText()).isEqualTo("high");
    }

    @ParameterizedTest
    @CsvSource({"ca.crt, true", "public, false"})
    void theGatewayTakesAnExistingCertificateAndItsServiceIsNotScraped(String trust, boolean publishesAuthority)
            throws IOException {
        List<JsonNode> objects = render("""
                gateway:
                  enabled: true
                  url: https://edges.example.com/
                  service: {type: LoadBalancer, annotations: {idle: '300'}, loadBalancerSourceRanges: [192.0.2.0/24]}
                  tls: {existingSecret: edges-tls, trust: %s}
                monitoring: {serviceMonitor: {enabled: true}}
                """.formatted(trust));

        JsonNode pod = one(objects, "Deployment").at("/spec/template/spec");
        assertThat(objects).noneMatch(object -> object.path("kind").asText().equals("Secret"));
        assertThat(pod.path("volumes")).contains(TestCluster.yaml("{name: gateway, secret: {secretName: edges-tls}}"));
        assertThat(pod.at("/containers/0/env"))
                .contains(TestCluster.yaml("{name: DROVER_GATEWAY_URL, value: 'https://edges.example.com'}"));
        assertThat(pod.at("/containers/0/env").findValuesAsText("name").contains("DROVER_GATEWAY_CA"))
                .isEqualTo(publishesAuthority);
        JsonNode service = one(
                objects.stream()
                        .filter(object -> object.at("/metadata/name").asText().equals("drover-gateway"))
                        .toList(),
                "Service");
        assertThat(service.at("/metadata/annotations/idle").asText()).isEqualTo("300");
        assertThat(service.at("/spec/type").asText()).isEqualTo("LoadBalancer");
        assertThat(service.at("/spec/loadBalancerSourceRanges")).hasSize(1);
        assertThat(service.at("/metadata/labels/app.kubernetes.io~1component"))
                .isNotEqualTo(
                        one(objects, "ServiceMonitor").at("/spec/selector/matchLabels/app.kubernetes.io~1component"));
    }

    @Test
    void monitoringCarriesTheShippedFilesAndFindsTheService() throws IOException {
        List<JsonNode> objects = render(
                "monitoring: {serviceMonitor: {enabled: true}, alerts: {enabled: true}, dashboard: {enabled: true}}");

        assertThat(one(objects, "PrometheusRule").path("spec"))
                .isEqualTo(TestCluster.yaml(Files.readString(ChartRelease.CHART.resolve("monitoring/alerts.yaml"))));
        assertThat(one(objects, "ConfigMap").at("/data/drover.json").asText())
                .isEqualTo(Files.readString(ChartRelease.CHART.resolve("monitoring/dashboard.json")));
        JsonNode monitor = one(objects, "ServiceMonitor").path("spec");
        JsonNode service = one(objects, "Service");
        assertThat(service.at("/metadata/labels").properties())
                .containsAll(monitor.requiredAt("/selector/matchLabels").properties());
        assertThat(monitor.requiredAt("/endpoints/0/port")).isEqualTo(service.at("/spec/ports/0/name"));
    }

    @Test
    void byDefaultTwoPodsOfThisVersionRunUnderABudget() {
        List<JsonNode> objects = ChartRelease.objects(ChartRelease.template().orFail());
        JsonNode deployment = one(objects, "Deployment").path("spec");
        String version = ChildProcess.drover(List.of("--version"), Map.of())
                .awaitExit()
                .orFail()
                .strip();

        assertThat(deployment.at("/template/spec/containers/0/image").asText()).isEqualTo(version.replace(' ', ':'));
        assertThat(deployment.path("replicas").asInt()).isEqualTo(2);
        assertThat(one(objects, "PodDisruptionBudget").at("/spec/selector")).isEqualTo(deployment.path("selector"));
        assertThat(objects)
                .noneMatch(object -> object.path("apiVersion").asText().startsWith("monitoring."));
    }

    private List<JsonNode> withRoute(String text) throws IOException {
        Path file = Files.writeString(folder.resolve("mine.yaml"), text);
        return ChartRelease.objects(
                ChartRelease.template("--set-file=routes.mine\\.yaml=" + file).orFail());
    }

    private List<JsonNode> render(String values) throws IOException {
        Path file = Files.writeString(folder.resolve("values.yaml"), values);
        return ChartRelease.objects(ChartRelease.template("--values", file).orFail());
    }

    private static JsonNode one(List<JsonNode> objects, String kind) {
        List<JsonNode> found = objects.stream()
                .filter(object -> object.path("kind").asText().equals(kind))
                .toList();
        assertThat(found).as(kind).hasSize(1);
        return found.get(0);
    }
}
