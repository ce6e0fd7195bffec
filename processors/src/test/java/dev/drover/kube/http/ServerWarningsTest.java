package dev.drover.kube.http;

import static dev.drover.kube.config.KubeconfigSamples.TOKEN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.core.Json;
import dev.drover.kube.ApiRequest;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ServerWarningsTest extends KubeClientTestBase {
    private final List<String> shown = new CopyOnWriteArrayList<>();

    @BeforeEach
    void listen() {
        clients.sendWarningsTo(shown::add);
    }

    private void warn(ApiRequest request, String text) {
        clients.warnings().record("edge.test:443", request.method(), request.path(), List.of("299 - \"" + text + "\""));
    }

    @Test
    void eachWarningIsShownOnce() {
        int port = stub.listen(StubApiServer.tls());
        stub.answer(request -> request.response()
                .putHeader(
                        "Warning",
                        List.<String>of("299 - \"unknown field \\\"a\\\"\", 299 - \"b, c\"", "110 - \"stale\""))
                .end());

        assertServed(connect(at(port), TOKEN), WRITE);
        assertServed(connect(at(port), TOKEN), WRITE);

        String origin = " (from 127.0.0.1:" + port + ", PATCH /thing)";
        assertThat(shown).containsExactly("Warning: unknown field \"a\"" + origin, "Warning: b, c" + origin);
    }

    @Test
    void aUsersRouteHasItsWarningsShownAndASecretsWithheldBehindAPathPrefix() {
        int port = stub.listen(StubApiServer.tls());
        stub.answer(request -> request.response()
                .putHeader("warning", "299 - \"s3cret is weak\"")
                .end(StubApiServer.SECRET));

        assertBothClientsAreServed(connect("server: 'https://127.0.0.1:" + port + "/k8s/c-1'" + TRUST, TOKEN));

        assertThat(shown).hasSize(2);
        assertThat(shown.get(1)).contains("GET /api/v1/namespaces/a/secrets/b").doesNotContain("s3cret");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/api/v1/namespaces/a/secrets",
                "/api/v1/namespaces/a/secrets/b",
                "/apis/work.open-cluster-management.io/v1/namespaces/a/manifestworks/b/status"
            })
    void aWarningAboutASecretIsShownWithoutItsText(String path) {
        warn(ApiRequest.mergePatch(path, Json.object()), "the password s3cret is weak");

        assertThat(shown).singleElement().asString().contains(path).doesNotContain("s3cret");
    }

    @Test
    void aDeprecatedKindIsNamedOnlyWhenItIsWritten() {
        warn(READ, "v1 Endpoints is deprecated in v1.33+");
        assertThat(shown).isEmpty();

        warn(WRITE, "v1 Endpoints is deprecated in v1.33+");
        assertThat(shown).hasSize(1);
    }

    @Test
    void theNumberAndLengthOfWarningsAreBounded() {
        for (int each = 0; each < 2 * ServerWarnings.MAX_WARNINGS; each++) {
            warn(WRITE, each + "\t" + "x".repeat(5000));
        }

        assertThat(shown).hasSize(ServerWarnings.MAX_WARNINGS + 1).allMatch(line -> line.length() < 1100);
        assertThat(shown).last().asString().contains("no more are shown");
    }
}
