package dev.drover.dialect.kubestellar;

import static dev.drover.Fixtures.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.CopyKey;
import dev.drover.core.HubObject;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.copy.CopyRequest;
import dev.drover.render.rules.ObjectSanitizer;
import dev.drover.spi.OverrideContext;
import dev.drover.spi.PlacementDecision;
import dev.drover.spi.SelectionCandidate;
import dev.drover.state.CacheSyncState;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Checks KubeStellar's built-in removals, CustomTransforms and templates on a copy. */
class KubeStellarRendererTest {
    private static final String TEMPLATE = "metadata: {annotations: {control.kubestellar.io/expand-templates: '%s'}}\n";

    private final KubeStellarHubFixtures hubs = new KubeStellarHubFixtures();
    private final BindingPolicy policy = hubs.policy(KubeStellarHubFixtures.POLICY, "{}");

    KubeStellarRendererTest() {
        hubs.put("EdgeCluster.drover.dev//east", "metadata: {labels: {a: edge, b: edge, c: edge, d: edge}}");
    }

    private Optional<List<CanonicalJson>> changes(SelectionCandidate candidate, CopyRequest... earlier) {
        OverrideContext context = new OverrideContext(
                hubs.hub.edge("east").orElseThrow(), null, List.of(earlier), new PlacementDecision.Waiting(), hubs.hub);
        return policy.changes(candidate, Optional.of(context));
    }

    private CopyRequest request(SelectionCandidate candidate) {
        CopyKey copy = new CopyKey("east", candidate.object().key());
        return new CopyRequest(
                policy.key(), copy, policy.syncOptions(), changes(candidate).orElseThrow());
    }

    private ObjectNode render(String id, String fields) {
        SelectionCandidate candidate = hubs.subject(id, fields);
        ObjectNode copy = ObjectSanitizer.sanitize(
                candidate.object().content(), candidate.object().key());
        hubs.dialect.removeMarkers(copy);
        hubs.dialect.render(copy, candidate.object().content(), List.of(request(candidate)));
        return copy;
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            other    | [{port: 80}, {port: 81}]
            nodeport | [{port: 80, nodePort: 30080}, {port: 81, nodePort: 30081}]
            """)
    void aServiceLosesItsPoliciesAndUnlessPreservedEveryNodePort(String preserve, String ports) {
        JsonNode copy = render("Service/shop/web", """
                metadata:
                  annotations: {control.kubestellar.io/preserve: %s}
                  managedFields:
                    - fieldsV1:
                        f:spec:
                          f:healthCheckNodePort: {}
                          f:ipFamilies: {}
                          f:ports: {'k:{"port":80}': {f:nodePort: {}}}
                spec:
                  type: LoadBalancer
                  ipFamilies: [IPv4]
                  externalTrafficPolicy: Local
                  healthCheckNodePort: 30000
                  internalTrafficPolicy: Local
                  sessionAffinity: ClientIP
                  sessionAffinityConfig: {clientIP: {timeoutSeconds: 5}}
                  ports: [{port: 80, nodePort: 30080}, {port: 81, nodePort: 30081}]""".formatted(preserve));
        assertThat(copy.path("spec")).isEqualTo(yaml("{type: LoadBalancer, ports: " + ports + "}"));
    }

    @Test
    void aJobLosesItsSelectorAndIsNotSuspended() {
        JsonNode copy = render("Job.batch/shop/once", """
                metadata:
                  generateName: once-
                  labels: {controller-uid: u, app: a}
                  annotations: {batch.kubernetes.io/job-tracking: '', note: kept}
                spec:
                  suspend: true
                  manualSelector: true
                  selector: {matchLabels: {controller-uid: u}}
                  template:
                    metadata: {labels: {controller-uid: u, batch.kubernetes.io/controller-uid: u, app: a}}""");
        assertThat(copy.path("spec")).isEqualTo(yaml("template: {metadata: {labels: {app: a}}}"));
        assertThat(copy.path("metadata"))
                .isEqualTo(yaml("{name: once, namespace: shop, labels: {app: a}, annotations: {note: kept}}"));
    }

    @Test
    void theHubsLabelsStayOnTheHub() {
        String labels = "metadata: {labels: {%s: '1', %s: 'true', %s: 'true'}}"
                .formatted(StatusLabels.COUNT, StatusLabels.SINGLETON, StatusLabels.MULTI);
        assertThat(render("ConfigMap/shop/c", labels)).isEqualTo(render("ConfigMap/shop/c", "{}"));
    }

    @Test
    void theFirstSourceThatHasAPropertyWins() {
        hubs.put(KubeStellarKinds.CLUSTER + "//east", """
                metadata:
                  labels: {a: label, b: label, c: label, type: keyword, location-group: dashed}
                  annotations: {a: annotation, b: annotation}""");
        hubs.put("ConfigMap/customization-properties/east", "{data: {a: data}, binaryData: {e: w6k=}}");
        String text = "{{.a}} {{.b}} {{.c}} {{.d}} {{.e}} {{.clusterName}}."
                + "{{index . \"type\"}}{{index . \"location-group\"}}";
        String fields = TEMPLATE + "data: {text: '" + text + "'}";
        assertThat(textOf(fields.formatted("true"))).isEqualTo("data annotation label edge é east.");
        assertThat(textOf(fields.formatted("True"))).isEqualTo(text);

        hubs.put("ConfigMap/customization-properties/east", "data: {e: new, clusterName: given}");
        assertThat(textOf(fields.formatted("true"))).isEqualTo("annotation annotation label edge new given.");
    }

    private String textOf(String fields) {
        return render("ConfigMap/shop/c", fields).at("/data/text").asText();
    }

    @Test
    void aTemplateWaitsForTheConfigMapsAndOtherObjectsDoNot() {
        SelectionCandidate template = hubs.subject("Secret/shop/a", TEMPLATE.formatted("true"));
        assertThat(changes(template)).isEmpty();
        assertThat(changes(hubs.subject("Secret/shop/b", "{}"))).contains(List.of());
        hubs.hub.setListing(Kind.CONFIG_MAP, CacheSyncState.COMPLETE);
        assertThat(changes(template).orElseThrow()).hasSize(1);
    }

    @Test
    void aSecondPolicyDoesNotExpandAgain() {
        SelectionCandidate template = hubs.subject("ConfigMap/shop/c", TEMPLATE.formatted("true"));
        assertThat(changes(template, request(template))).contains(List.of());
    }

    @Test
    void aTransformIsForExactlyOneGroupAndResource() {
        String spec = "spec: {apiGroup: '%s', resource: %s, remove: ['$.data.%s', '$.metadata.name', '$.kind']}";
        hubs.put(KubeStellarKinds.TRANSFORM + "//group", spec.formatted("apps", "configmaps", "a"));
        hubs.put(KubeStellarKinds.TRANSFORM + "//case", spec.formatted("", "ConfigMaps", "b"));
        HubObject exact = hubs.put(KubeStellarKinds.TRANSFORM + "//exact", spec.formatted("", "configmaps", "c"));
        assertThat(render("ConfigMap/shop/c", "data: {a: x, b: x, c: x}"))
                .isEqualTo(render("Secret/shop/c", "data: {a: x, b: x}").put("kind", "ConfigMap"));
        JsonNode status = new CustomTransforms(hubs.hub).status(exact).tree();
        assertThat(Json.strings(status.path("errors")))
                .satisfiesExactly(
                        first -> assertThat(first).startsWith("spec.remove[1]"),
                        second -> assertThat(second).startsWith("spec.remove[2]"));
        assertThat(status.has("warnings")).isFalse();
    }
}
