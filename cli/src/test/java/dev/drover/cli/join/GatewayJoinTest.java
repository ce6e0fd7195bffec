package dev.drover.cli.join;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.cli.CommandResult;
import dev.drover.cli.ScriptedHub;
import dev.drover.core.Json;
import dev.drover.gateway.access.AgentToken;
import dev.drover.gateway.access.GatewayAddress;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests {@code join --pull --gateway} against a scripted hub. */
class GatewayJoinTest {
    private static final String EDGES = "/apis/drover.dev/v1alpha1/edgeclusters";
    private static final String SECRETS = "/api/v1/namespaces/drover-system/secrets";
    private static final String SECRET = SECRETS + "/drover-gateway.a";
    private static final String JOIN = "join a --pull --gateway --agent-kubeconfig -";
    private static final String EDGE = "{'metadata': {'name': 'a', 'uid': 'one'}, 'spec': {'pull': {'gateway': true}}}";

    /** An account as the first release with a gateway stored it, with the token {@code drover-gateway.old}. */
    private static final String ACCOUNT = """
            {'kind': 'Secret', 'data': {'token': 'ZHJvdmVyLWdhdGV3YXkub2xk'}, 'metadata': {
              'name': 'drover-gateway.a', 'resourceVersion': '7',
              'annotations': {
                'drover.dev/token-sha256': 'f8f4939b6a0f250bda9668e80ce3a79f87dbde84cbd2cbe0f0e5ad672bb0efdc'},
              'ownerReferences': [{'kind': 'EdgeCluster', 'name': 'a', 'uid': 'one'}]}}""";

    private final Map<String, String> env = new HashMap<>();
    private ScriptedHub hub;

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        hub = new ScriptedHub();
        env.put("DROVER_KUBECONFIG", hub.kubeconfig(folder.resolve("admin")).toString());
        hub.answer(GatewayAddress.PATH, 200, "{'data': {'url': 'https://gateway.example/fleet', 'ca.crt': 'pem'}}");
        hub.answer("POST " + EDGES, 201, EDGE);
        hub.answer("POST " + SECRETS, 201, "{}");
    }

    @AfterEach
    void stop() {
        hub.close();
    }

    @Test
    void theHubGetsOnlyAnEdgeAndItsSecretAndTheAgentGetsTheGatewaysAddress() {
        CommandResult result = drover(JOIN);

        JsonNode kubeconfig = Json.parse(result.out());
        String token = kubeconfig.at("/users/0/user/token").asText();
        assertThat(token).matches("drover-gateway\\.[-\\w]{43}");
        assertThat(result.err()).doesNotContain(token);
        assertThat(kubeconfig.at("/clusters/0/cluster/server").asText()).isEqualTo("https://gateway.example/fleet");
        assertThat(kubeconfig
                        .at("/clusters/0/cluster/certificate-authority-data")
                        .asText())
                .isEqualTo(Json.base64("pem"));
        assertThat(writes())
                .satisfiesExactly(
                        edge -> assertThat(edge).startsWith("POST " + EDGES).contains("\"pull\":{\"gateway\":true}"),
                        secret -> assertThat(secret)
                                .startsWith("POST " + SECRETS)
                                .contains(AgentToken.hash(token), "\"uid\":\"one\""));
    }

    @Test
    void aGivenUrlReplacesThePublishedOneAndAPublicAuthorityNeedsNoData() {
        hub.answer(GatewayAddress.PATH, 200, "{'data': {'url': 'https://gateway.example', 'ca.crt': ''}}");

        JsonNode cluster = Json.parse(
                        drover(JOIN + " --hub-url https://relay.example:8443/").out())
                .at("/clusters/0/cluster");

        assertThat(cluster.path("server").asText()).isEqualTo("https://relay.example:8443");
        assertThat(cluster.has("certificate-authority-data")).isFalse();
        assertThat(cluster.at("/extensions/0/extension/publishedUrl").asText()).isEqualTo("https://gateway.example");
    }

    @Test
    void aRepeatedJoinKeepsTheTokenAndARotationReplacesItInOneConditionalWrite() {
        hub.answer(EDGES + "/a", 200, EDGE);
        hub.answer(SECRET, 200, ACCOUNT);
        assertThat(drover(JOIN).out()).contains("drover-gateway.old");
        assertThat(writes()).noneMatch(write -> write.contains(SECRETS));

        CommandResult rotated = drover(JOIN + " --rotate");

        assertThat(rotated.out()).doesNotContain("drover-gateway.old");
        assertThat(rotated.err()).contains("revoked");
        assertThat(writes())
                .filteredOn(write -> write.contains(SECRETS))
                .singleElement()
                .asString()
                .startsWith("PATCH " + SECRET)
                .contains("\"resourceVersion\":\"7\"");
    }

    @Test
    void theTokenOfAnEarlierEdgeOfThatNameIsNotReused() {
        hub.answer(SECRET, 200, ACCOUNT.replace("'one'", "'earlier'"));
        assertThat(drover(JOIN).out()).contains("drover-gateway.").doesNotContain("drover-gateway.old");
        assertThat(writes())
                .contains("DELETE " + SECRET + " {\"preconditions\":{},\"propagationPolicy\":\"Background\"}");
    }

    @Test
    void whatStopsAJoinIsNamedBeforeAnythingIsWritten() {
        drover("join a --gateway --edge-kubeconfig F").assertFails(2, "--gateway needs --pull");
        hub.answer(SECRET, 200, "{'kind': 'Secret', 'metadata': {'name': 'drover-gateway.a'}}");
        drover(JOIN).assertFails(1, "is not one that `join --pull` made");
        hub.answer(GatewayAddress.PATH, 403, "{}");
        drover(JOIN).assertFails(1, "may not read the gateway's address", "drover install");
        hub.answer(GatewayAddress.PATH, 404, "{}");
        drover(JOIN).assertFails(1, "has published no gateway", "--gateway-port");

        assertThat(writes()).isEmpty();
    }

    @Test
    void aNewEdgeThatCanGetNoTokenIsTakenBack() {
        hub.answer("POST " + SECRETS, 403, "{'message': 'no secrets'}");
        drover(JOIN).assertFails(1, "no secrets");
        assertThat(writes()).anyMatch(write -> write.startsWith("DELETE " + EDGES + "/a"));
    }

    private List<String> writes() {
        return hub.requests.stream()
                .filter(request -> !request.startsWith("GET"))
                .toList();
    }

    private CommandResult drover(String words) {
        return CommandResult.of(env, words.split(" "));
    }
}
