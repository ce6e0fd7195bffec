package dev.drover.kube.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.drover.kube.auth.RefreshingToken;
import dev.drover.kube.auth.TokenRefreshExecutor;
import io.fabric8.kubernetes.client.Config;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExecPluginTest {
    private static RefreshingToken.Credential run(String script, Duration limit) {
        ExecPlugin plugin = new ExecPlugin("it", limit, "mend it", ExecPlugin.INSTALL_HINT);
        return plugin.credential(plugin.run(new ProcessBuilder("/bin/sh", "-c", script), ""));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "echo s3cret; exit 3 | failed with exit code 3",
                "echo '{s3cret' | printed no ExecCredential",
                "echo '{\"status\": {\"clientKeyData\": \"s3cret\"}}' | gave no token",
                "echo '{status: {token: t, expirationTimestamp: s3cret}}' | no time",
                "yes s3cret | more than 1 MiB"
            })
    void aFaultIsNamedWithoutTheOutput(String script, String fault) {
        assertThatThrownBy(() -> run(script, Duration.ofMinutes(1)))
                .hasMessageContaining(fault)
                .hasMessageNotContaining("s3cret")
                .hasNoCause();
    }

    @Test
    void aPluginThatHangsIsEndedWithItsChildren(@TempDir Path folder) throws IOException {
        Path pid = folder.resolve("pid");
        assertThatThrownBy(() -> run("sleep 600 & echo $! > '" + pid + "'; wait", Duration.ofSeconds(2)))
                .hasMessageContaining("did not end within 2 s");
        // An orphan that has ended keeps its id until it is reaped, but has no command any more.
        long child = Long.parseLong(Files.readString(pid).strip());
        Awaitility.await()
                .until(() -> ProcessHandle.of(child)
                        .flatMap(each -> each.info().command())
                        .isEmpty());
    }

    @Test
    void commandsThatHangKeepNoOtherFromRunning() throws InterruptedException {
        CountDownLatch ran = new CountDownLatch(1);
        CountDownLatch interrupted = new CountDownLatch(8);
        try (TokenRefreshExecutor refreshExecutor = new TokenRefreshExecutor()) {
            for (int each = 0; each < 8; each++) {
                refreshExecutor.run(
                        () -> {
                            try {
                                new CountDownLatch(1).await();
                            } catch (InterruptedException e) {
                                interrupted.countDown();
                            }
                        },
                        false);
            }
            refreshExecutor.run(ran::countDown, false);
            assertThat(ran.await(1, TimeUnit.MINUTES)).isTrue();
        }
        assertThat(interrupted.await(1, TimeUnit.MINUTES)).isTrue();
    }

    @Test
    void anEdgesCommandFindsNothingOfTheSecretInItsEnvironmentAndNoTokenGoesOverPlainHttp() {
        String script =
                "case $(env) in *127.0.0.1:6443*) t=bad;; *) t=ok;; esac; echo \"status: {token: $t-$DROVER_EDGE}\"";
        EdgeExecCredential plugin =
                new EdgeExecCredential(new CredentialCommand("c", List.of("/bin/sh", "-c", script)), "one", Map::of);
        Config config = EdgeKubeconfig.parse(
                KubeconfigSamples.with(KubeconfigSamples.SERVER, "").getBytes(StandardCharsets.UTF_8), Map.of());
        assertThat(plugin.tokensFor(config).fetch().get().token()).isEqualTo("ok-one");
        config.setMasterUrl("http://127.0.0.1:6443");
        assertThatThrownBy(() -> plugin.tokensFor(config)).hasMessageContaining("plain HTTP");
    }
}
