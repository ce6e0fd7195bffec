package dev.drover.itest.kamelet;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static dev.drover.itest.support.Manifests.BLUE;
import static dev.drover.itest.support.Manifests.RED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import dev.drover.itest.support.FleetTestBase;
import dev.drover.itest.support.Manifests;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.PushOnly;
import dev.drover.itest.support.TestCluster;
import dev.drover.itest.support.TestFleet;
import java.util.Map;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Tests what the sinks do with hand-written maps, in a Camel context that knows only the hub's address. */
@PushOnly("a user's route cannot reach a pull edge")
@Tag("slow")
class SinksIT extends FleetTestBase {
    private static CamelContext camel;
    private static ProducerTemplate producer;

    @BeforeAll
    static void startCamel(TestFleet fleet) throws Exception {
        camel = new DefaultCamelContext();
        camel.getPropertiesComponent()
                .addOverrideProperty("drover.kubeconfig", fleet.hub.kubeconfig().toString());
        RouteBuilder.addRoutes(camel, routes -> {
            routes.errorHandler(routes.noErrorHandler());
            routes.from("direct:mine").to("kamelet:edge-sink?owner=Mine");
            routes.from("direct:theirs").to("kamelet:edge-sink?owner=theirs");
            routes.from("direct:status").to("kamelet:status-sink?owner=mine");
        });
        camel.start();
        producer = camel.createProducerTemplate();
    }

    @BeforeEach
    void leaveNothing() {
        emptyEdgesLater();
    }

    @AfterAll
    static void stopCamel() {
        camel.stop();
    }

    private static Map<String, Object> map(ObjectRef ref, String body) {
        ObjectNode object = ((ObjectNode) TestCluster.yaml(body))
                .put("apiVersion", ref.apiVersion())
                .put("kind", ref.kind());
        ObjectNode metadata = object.withObjectProperty("metadata").put("name", ref.name());
        if (!ref.namespace().isEmpty()) {
            metadata.put("namespace", ref.namespace());
        }
        return Json.toMap(object);
    }

    /** The outcome, and the message of the exception if there is one. */
    private static String send(String route, Object body, Map<String, Object> headers) {
        Exchange exchange = producer.send("direct:" + route, sent -> {
            sent.getMessage().setBody(body);
            sent.getMessage().getHeaders().putAll(headers);
        });
        assertThat(exchange.getMessage().getBody()).isSameAs(body);
        Exception failure = exchange.getException();
        return exchange.getMessage().getHeader("DroverOutcome") + (failure == null ? "" : "! " + failure.getMessage());
    }

    private static String put(ObjectRef ref, String body) {
        return send("mine", map(ref, body), Map.of("DroverEdge", "edge-1"));
    }

    private static String delete(String route, ObjectRef ref) {
        return send(route, map(ref, "{}"), Map.of("DroverEdge", "edge-1", "DroverDeleted", true));
    }

    @Test
    void aMapIsWrittenOnlyWhenItDiffersAndDriftIsPutRight() {
        String body = Manifests.deployment().replace("image:", "ports: [{containerPort: 80}], stdin: false, image:");
        assertThat(put(web, body)).isEqualTo("Created");
        assertField(edge1, web, "/metadata/labels/drover.dev~1hub", "route.mine");
        assertThat(put(web, body)).isEqualTo("Unchanged");

        edge1.patch(web, "spec: {replicas: 5}");
        assertThat(put(web, body)).isEqualTo("Updated");
        assertField(edge1, web, "/spec/replicas", "1");

        assertThat(put(settings, "data: {a: b, c: d}")).isEqualTo("Created");
        assertThat(put(settings, "data: {a: b}")).isEqualTo("Updated");
        assertField(edge1, settings, "/data", "{a: b}");
        assertThat(put(service, "spec: {type: NodePort, ports: [{port: 80, nodePort: 30917}]}"))
                .isEqualTo("Created");
        assertField(edge1, service, "/spec/ports/0/nodePort", "30917");
        assertThat(delete("mine", service)).isEqualTo("Deleted");
        assertThat(delete("mine", service)).isEqualTo("Unchanged");
    }

    @Test
    void nothingOfAnotherOwnerIsChangedOrDeleted() {
        ObjectRef unmanaged = settings.named("strangers");
        ObjectRef drovers = settings.named("drovers");
        hub.apply(drovers, RED);
        propagate(only(edge1));
        awaitOn(drovers, edge1);
        edge1.apply(unmanaged, RED);
        put(settings, RED);

        assertThat(put(unmanaged, BLUE)).startsWith("Conflict!").contains("the route does not own");
        assertThat(put(drovers, BLUE)).startsWith("Conflict!").contains("the hub");
        assertThat(send("theirs", map(settings, BLUE), Map.of("DroverEdge", "edge-1")))
                .contains("Conflict!", "owner id mine");
        for (ObjectRef ref : new ObjectRef[] {unmanaged, drovers, settings, namespace}) {
            assertThat(delete("theirs", ref)).isEqualTo("Unchanged");
            edge1.uid(ref);
        }

        // Drover made the Namespace, and now finds something in it that is not its to delete.
        edge1.delete(unmanaged);
        hub.delete(policy);
        eventually(() -> assertThat(edge1.get(namespace).at("/metadata/labels").has("drover.dev/released-by"))
                .isTrue());
        assertField(edge1, settings, "/data/colour", "red");
    }

    @Test
    void whatHoldsDataIsReleasedAndNotDeleted() {
        ObjectRef claim = new ObjectRef("v1", "PersistentVolumeClaim", ns, "data");
        assertThat(put(claim, Manifests.CLAIM)).isEqualTo("Created");
        put(settings, RED);

        assertThat(delete("mine", claim)).isEqualTo("Released");
        assertThat(delete("mine", namespace)).isEqualTo("Released");

        edge1.uid(claim);
        edge1.uid(settings);
        assertThat(put(claim, Manifests.CLAIM)).isEqualTo("Updated");
    }

    @Test
    void anImmutableObjectIsMadeAnewOnlyOnRequest() {
        put(settings, "{immutable: true, data: {colour: red}}");
        String blue = "{immutable: true, data: {colour: blue}, metadata: {annotations: {drover.dev/recreate: '%s'}}}";

        assertThat(put(settings, blue.formatted(false))).contains("Rejected!", "immutable");
        assertThat(put(settings, blue.formatted(true))).isEqualTo("Created");
        assertField(edge1, settings, "/data/colour", "blue");
    }

    @Test
    void aSuspendedEdgeIsLeftAlone() {
        ObjectRef edge = ObjectRef.ofEdge("edge-1");
        hub.patch(edge, "spec: {suspend: true}");
        try {
            assertThat(put(settings, RED)).contains("Held!", "suspended");
            assertThat(edge1.has(settings)).isFalse();
        } finally {
            hub.patch(edge, "spec: {suspend: false}");
        }
    }

    @Test
    void eachMistakeNamesItsCauseAndNoSecretValue() {
        Map<String, Object> red = map(settings, RED);
        Map<String, Object> toEdge = Map.of("DroverEdge", "edge-1");
        assertThat(send("mine", "data: {}", toEdge)).contains("Rejected!", "a String, and must be a map");
        assertThat(send("mine", Map.of("kind", "ConfigMap"), toEdge)).contains("Rejected!", "apiVersion");
        assertThat(send("mine", red, Map.of())).contains("needs the parameter edge");
        assertThat(send("mine", red, Map.of("DroverEdge", "edge-1/status"))).contains("no EdgeCluster");
        assertThat(put(settings.named(".."), RED)).contains("Rejected!", "'..'");
        assertThat(put(new ObjectRef("v1", "ConfigMap", ns + "/secrets", "a"), RED))
                .contains("Rejected!", "nor hold");
        assertThat(put(new ObjectRef("v1", "ConfigMap", "", "a"), RED)).contains("needs a metadata.namespace");
        assertThat(put(new ObjectRef("v1", "ConfigMap", "drover-system", "a"), RED))
                .contains("Drover's own");
        assertThat(put(gadget, "{}")).contains("KindMissing!", group + "/v1");
        assertThat(put(settings, "date: {}")).contains("Rejected!", "date");
        assertThat(put(settings, "data: {a: %s}".formatted("x".repeat(2_000_000))))
                .contains("Rejected!");
        assertThat(put(web, Manifests.deployment().replace("image:", "lifecycle: {stopSignal: SIGINT}, image:")))
                .contains("Dropped!", "stopSignal");
        assertThat(put(new ObjectRef("v1", "Secret", ns, "login"), "{stringData: {a: hunter2}, type: [hunter2]}"))
                .startsWith("Rejected!")
                .doesNotContain("hunter2", "aHVudGVyMg");

        assertThatThrownBy(() -> camel.getEndpoint("apply:edge?owner=a.b")).hasStackTraceContaining("owner id 'a.b'");
        assertThatThrownBy(() -> camel.getEndpoint("apply:edge").createProducer())
                .hasMessageContaining("needs the parameter owner");
    }

    @Test
    void aKindThatCameAfterTheFirstMessageIsFound() {
        put(settings, RED);
        defineGadgets(edge1, Manifests.ANY_SCHEMA);

        eventually(() -> assertThat(put(gadget, "spec: {watts: 40}")).isEqualTo("Created"));
    }

    @Test
    void aStatusIsReplacedWholeAndDroverLeavesItAlone() {
        hub.apply(web, Manifests.deployment());
        propagate(only(edge1));
        awaitReadyOnHub(1);

        assertThat(send("status", map(web, "status: {replicas: 7}"), Map.of())).isEqualTo("Updated");
        letDroverCatchUp();
        assertField(hub, web, "/status", "{replicas: 7}");

        assertThat(send("status", map(web, "status: {replicass: 1}"), Map.of())).contains("Rejected!", "replicass");
        assertThat(send("status", map(web.named("none"), "status: {}"), Map.of()))
                .contains("Rejected!", "not found");
        ObjectRef secret = new ObjectRef("v1", "Secret", ns, "login");
        hub.apply(secret, "data: {password: aHVudGVyMg==}");
        assertThat(send("status", map(secret, "status: {a: b}"), Map.of()))
                .contains("Rejected!", "unknown field")
                .doesNotContain("aHVudGVyMg");
        assertThat(send("status", map(policy, "status: {}"), Map.of())).contains("Drover's own");
    }
}
