package dev.drover.kube;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.model.Kind;
import dev.drover.model.ObjectKey;
import dev.drover.model.Resource;
import io.fabric8.kubernetes.client.Config;
import io.vertx.core.Future;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.ServerWebSocket;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class WatchTest implements Watch.Listener {
    private static final Resource SECRETS =
            new Resource(Kind.SECRET, "secrets", List.of(), true, List.of("v1"), Set.of("watch"), false);
    private static final String EVENT = "{\"type\": \"ADDED\", \"object\": {\"metadata\": {\"name\": \"a\"}}}";

    private final BlockingQueue<HttpServerRequest> upgrades = new LinkedBlockingQueue<>();
    private final CompletableFuture<Set<ObjectKey>> listed = new CompletableFuture<>();
    private final CompletableFuture<ObjectKey> seen = new CompletableFuture<>();

    @Test
    void oneThatWasFoundBrokenStaysSoThoughItsInformerReconnects() throws Exception {
        try (Clients clients = new Clients()) {
            Config config = Config.empty();
            config.setMasterUrl("http://127.0.0.1:" + serve(clients));
            Watch watch = Watch.start(clients.connect(config), SECRETS, "v1", Map.of(), this);
            ServerWebSocket first = accept();
            assertThat(listed.get(1, TimeUnit.MINUTES)).isEmpty();
            assertThat(watch.isBroken()).isFalse();

            first.close();
            await().atMost(Duration.ofMinutes(1)).until(watch::isBroken);
            accept().writeTextMessage(EVENT);
            assertThat(seen.get(1, TimeUnit.MINUTES).name()).isEqualTo("a");
            assertThat(watch.isBroken()).isTrue();
            watch.close();
        }
    }

    private int serve(Clients clients) {
        return join(clients.vertx()
                        .createHttpServer()
                        .requestHandler(request -> {
                            if (request.getParam("watch") == null) {
                                request.response().end("{\"metadata\": {\"resourceVersion\": \"5\"}, \"items\": []}");
                            } else {
                                upgrades.add(request.pause());
                            }
                        })
                        .listen(0, "127.0.0.1"))
                .actualPort();
    }

    private ServerWebSocket accept() throws InterruptedException {
        return join(upgrades.poll(1, TimeUnit.MINUTES).toWebSocket());
    }

    private static <T> T join(Future<T> future) {
        return future.toCompletionStage()
                .toCompletableFuture()
                .orTimeout(1, TimeUnit.MINUTES)
                .join();
    }

    @Override
    public void saw(ObjectKey key, ObjectNode object) {
        seen.complete(key);
    }

    @Override
    public void gone(ObjectKey key) {}

    @Override
    public void listed(Set<ObjectKey> keys) {
        listed.complete(keys);
    }

    @Override
    public void failed(Throwable cause) {
        listed.completeExceptionally(cause);
    }
}
