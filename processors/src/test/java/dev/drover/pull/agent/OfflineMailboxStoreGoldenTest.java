package dev.drover.pull.agent;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.GoldenFiles;
import dev.drover.core.Json;
import dev.drover.kube.http.KubeClientFactory;
import dev.drover.kube.http.StubApiServer;
import dev.drover.pull.format.GoldenMailbox;
import dev.drover.pull.format.MailboxSnapshot;
import io.fabric8.kubernetes.client.Config;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerOptions;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Pins the Secrets in which an agent stores its mailbox, which an upgraded agent must read without the hub. */
class OfflineMailboxStoreGoldenTest {
    private final StubApiServer edge = new StubApiServer();
    private final KubeClientFactory clients = new KubeClientFactory();
    private final JsonNode golden = GoldenFiles.read("agent-cache");

    @AfterEach
    void close() {
        clients.close();
        edge.close();
    }

    private OfflineMailboxStore connect() {
        Config config = Config.empty();
        config.setMasterUrl("http://127.0.0.1:" + edge.listen(new HttpServerOptions()));
        return new OfflineMailboxStore(clients.connect(config), "a");
    }

    @Test
    void theSecretsAreWrittenAsBeforeAndTheIndexLast() {
        List<JsonNode> written = new CopyOnWriteArrayList<>();
        edge.answer(request -> request.body().onSuccess(body -> {
            if (!request.method().equals(HttpMethod.GET)) {
                written.add(Json.parse(body.toString()));
            }
            request.response().end("{}");
        }));
        connect().write(GoldenMailbox.snapshot(), false).join();

        assertThat(decompressed(written))
                .isEqualTo(decompressed(golden.path("items").valueStream().toList()));
    }

    @Test
    void theSecretsAreReadBack() {
        edge.answer(request -> request.response().end(Json.write(golden)));
        MailboxSnapshot read = connect().read().join().orElseThrow();

        MailboxSnapshot expected = GoldenMailbox.snapshot();
        assertThat(read.id()).isEqualTo(expected.id());
        assertThat(read.index()).isEqualTo(expected.index());
        assertThat(read.manifests()).isEqualTo(expected.manifests().toList());
    }

    private static List<String> decompressed(List<JsonNode> secrets) {
        secrets.forEach(secret ->
                ((ObjectNode) secret.path("data")).put("gzip", GoldenMailbox.gunzip(secret.at("/data/gzip"))));
        return secrets.stream().map(Json::write).toList();
    }
}
