package dev.drover.kube.http;

import static dev.drover.kube.config.KubeconfigSamples.TOKEN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.drover.kube.ApiRequest;
import dev.drover.kube.auth.RestConfig;
import dev.drover.kube.config.EdgeKubeconfig;
import dev.drover.kube.config.KubeconfigSamples;
import io.vertx.core.MultiMap;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests the headers that a kubeconfig adds to each request. */
class RequestHeadersTest extends KubeClientTestBase {
    @Test
    void joinKeepsEveryFieldThatShapesARequest() {
        String cluster = "server: 'https://127.0.0.1:" + stub.listen(StubApiServer.tls()) + "/k8s/clusters/c-1/'"
                + TRUST + ", tls-server-name: kubernetes, disable-compression: true";
        String user = TOKEN + ", as: zoë, as-uid: 007, as-groups: [a, b], as-user-extra: {acme.test/scope: [x, y]}";
        Path file = write("edge", KubeconfigSamples.with(cluster, user));
        String stored = EdgeKubeconfig.selfContained(file, Optional.empty());

        assertBothClientsAreServed(
                connect(RestConfig.of(EdgeKubeconfig.parse(stored.getBytes(StandardCharsets.UTF_8), env))));

        assertThat(stub.calls)
                .extracting(call -> call.request().uri())
                .containsExactly("/k8s/clusters/c-1/thing", "/k8s/clusters/c-1/api/v1/namespaces/a/secrets/b");
        assertThat(stub.calls).allSatisfy(call -> {
            MultiMap headers = call.request().headers();
            assertThat(headers.get("impersonate-user").getBytes(StandardCharsets.ISO_8859_1))
                    .asString(StandardCharsets.UTF_8)
                    .isEqualTo("zoë");
            assertThat(headers.getAll("impersonate-uid")).containsExactly("007");
            assertThat(headers.getAll("impersonate-group")).containsExactly("a", "b");
            assertThat(headers.getAll("impersonate-extra-acme.test%2Fscope")).containsExactly("x", "y");
            assertThat(headers.getAll("authorization")).containsExactly("Bearer s3cret");
            assertThat(headers.getAll("user-agent")).containsExactly("drover");
            assertThat(headers.get("accept-encoding")).isNull();
            assertThat(call.serverName()).isEqualTo("kubernetes");
        });
    }

    @Test
    void bothClientsImpersonateWithATokenThatCanBeRefreshed() {
        write("token", "s3cret");

        assertBothClientsAreServed(connect(at(stub.listen(StubApiServer.tls())), "tokenFile: token, as: ann"));

        assertThat(stub.calls).hasSize(2).allSatisfy(call -> {
            assertThat(call.request().getHeader("authorization")).isEqualTo("Bearer s3cret");
            assertThat(call.request().getHeader("impersonate-user")).isEqualTo("ann");
        });
    }

    @Test
    void aRequestsOwnUserReplacesAllThatTheKubeconfigImpersonates() {
        String user = TOKEN + ", as: ann, as-uid: 7, as-groups: [system:masters], as-user-extra: {scope: [x]}";

        connect(at(stub.listen(StubApiServer.tls())), user)
                .send(ApiRequest.get("/thing").as(Optional.of("drover:team:shop")))
                .join();

        assertThat(stub.calls.get(0).request().headers().entries())
                .filteredOn(header -> header.getKey().startsWith("impersonate-"))
                .extracting(header -> header.getKey() + ": " + header.getValue())
                .containsExactly("impersonate-user: drover:team:shop");
    }

    @Test
    void anImpersonationThatCannotBeSentIsRefused() {
        assertThatThrownBy(() -> connect(KubeconfigSamples.SERVER, TOKEN + ", as-uid: 7"))
                .hasMessageContaining("without `as`");
        assertThatThrownBy(() -> connect(KubeconfigSamples.SERVER, "as: a, as-groups: [\"b\\r\\nHost: c\"]"))
                .hasMessageContaining("line break");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aListComesInGzipAndAWatchDoesNot(boolean offersHttp2) {
        // Even in gzip it is larger than HTTP/2's window.
        String body =
                new Random(1).ints(1_000_000).mapToObj(Integer::toHexString).collect(Collectors.joining());
        stub.answer(request -> request.response().end(request.query() == null ? body : ""));
        int port = stub.listen(StubApiServer.tls()
                .setUseAlpn(offersHttp2)
                .setCompressionSupported(true)
                .setCompressionLevel(1));
        KubeClient server = connect(at(port), TOKEN);

        assertThat(server.send(READ).join().body().equals(body)).isTrue();
        assertServed(server, ApiRequest.get("/thing?watch=true"));
        assertThat(server.fabric8Client().raw("/thing").equals(body)).isTrue();

        assertThat(stub.calls)
                .extracting(call -> call.request().getHeader("accept-encoding"))
                .containsExactly("gzip", "identity", "gzip");
    }
}
