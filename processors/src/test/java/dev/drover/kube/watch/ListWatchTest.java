package dev.drover.kube.watch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.ApiResource;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.kube.ClientExceptions;
import dev.drover.kube.http.KubeClientFactory;
import io.fabric8.kubernetes.client.Config;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ListWatchTest implements ListWatch.Listener {
    private static final ApiResource SECRETS =
            new ApiResource(Kind.SECRET, "secrets", List.of(), true, List.of("v1"), Set.of("watch"), false);

    private final KubeClientFactory clients = new KubeClientFactory();
    private final BlockingQueue<HttpServerRequest> requests = new LinkedBlockingQueue<>();
    private final BlockingQueue<String> calls = new LinkedBlockingQueue<>();
    private ListWatch watch;

    @BeforeEach
    void start() {
        int port = clients.vertx()
                .createHttpServer()
                .requestHandler(requests::add)
                .listen(0, "127.0.0.1")
                .toCompletionStage()
                .toCompletableFuture()
                .join()
                .actualPort();
        Config config = Config.empty();
        config.setMasterUrl("http://127.0.0.1:" + port + "/gateway/");
        watch = ListWatch.start(clients.connect(config), SECRETS, "v1", Map.of("a/b", "c"), this);
    }

    @AfterEach
    void end() {
        clients.close();
    }

    @Test
    void everyPageIsListedAndTheWatchStartsAtTheListsVersion() throws InterruptedException {
        HttpServerRequest first = next(requests);
        assertThat(first.path()).isEqualTo("/gateway/api/v1/secrets");
        assertThat(first.getParam("labelSelector")).isEqualTo("a/b=c");
        assertThat(first.getParam("resourceVersion")).isNull();
        first.response().end(json("{'items': [" + object("a", 1) + "], 'metadata': {'continue': 'x y'}}"));
        HttpServerRequest second = next(requests);
        assertThat(second.getParam("continue")).isEqualTo("x y");
        second.response().end(json("{'metadata': {'resourceVersion': '5'}, 'items': [" + object("b", 2) + "]}"));

        open("5").write(event("MODIFIED", "a", 6) + event("BOOKMARK", "", 7) + event("DELETED", "b", 8));

        for (String expected : List.of("saw a", "saw b", "listed [a, b]", "saw a", "gone b")) {
            assertThat(next(calls)).isEqualTo(expected);
        }
        assertThat(watch.isBroken()).isFalse();
    }

    @Test
    void aStreamThatEndsAfterAWhileIsResumed() throws InterruptedException {
        HttpServerResponse stream = listNothing();
        stream.write(event("BOOKMARK", "", 9));
        clients.vertx().setTimer(1500, later -> stream.end());

        open("9").write(event("ADDED", "a", 10));

        assertThat(next(calls)).isEqualTo("saw a");
        assertThat(watch.isBroken()).isFalse();
    }

    @Test
    void aWatchWhoseVersionHasExpiredIsBrokenAndHasNotFailed() throws InterruptedException {
        listNothing().write(json("{'type': 'ERROR', 'object': {'code': 410}}\n") + event("ADDED", "a", 6));

        await().atMost(Duration.ofMinutes(1)).until(watch::isBroken);
        assertThat(calls).isEmpty();
    }

    @Test
    void aKindThatMayBeListedAndNotWatchedDoesNotCountAsListed() throws InterruptedException {
        next(requests).response().end(json("{'items': []}"));
        next(requests).response().setStatusCode(403).end(json("{'message': 'no'}"));

        assertThat(next(calls)).isEqualTo("failed 403 no");
        assertThat(watch.isBroken()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "{}", "[]", "<html>", "{'items': [", "{'kind': 'Status', 'details': {'items': []}}"})
    void anAnswerThatIsNoWholeListIsAFailure(String answer) throws InterruptedException {
        next(requests).response().end(json(answer));

        assertThat(next(calls)).isEqualTo("failed 0 the answer is not a Kubernetes API server's");
    }

    @Test
    void aDeletionThatTheListenerFailsOnIsNotPassedOver() throws InterruptedException {
        listNothing().write(event("DELETED", "fatal", 6));

        assertThat(next(calls)).startsWith("failed 0").contains("unexpected IllegalStateException");
        assertThat(watch.isBroken()).isTrue();
    }

    @Test
    void closingEndsTheStream() throws InterruptedException {
        HttpServerResponse stream = listNothing();

        watch.close();

        await().atMost(Duration.ofMinutes(1)).until(stream::closed);
        assertThat(calls).isEmpty();
    }

    private HttpServerResponse listNothing() throws InterruptedException {
        next(requests).response().end(json("{'metadata': {'resourceVersion': '5'}, 'items': null}"));
        HttpServerResponse stream = open("5");
        assertThat(next(calls)).isEqualTo("listed []");
        return stream;
    }

    private HttpServerResponse open(String from) throws InterruptedException {
        HttpServerRequest request = next(requests);
        assertThat(request.getParam("watch")).isEqualTo("true");
        assertThat(request.getParam("resourceVersion")).isEqualTo(from);
        request.response().setChunked(true).write("\n");
        return request.response();
    }

    private static <T> T next(BlockingQueue<T> queue) throws InterruptedException {
        return queue.poll(1, TimeUnit.MINUTES);
    }

    private static String json(String text) {
        return text.replace('\'', '"');
    }

    private static String object(String name, int version) {
        return "{'metadata': {'name': '%s', 'resourceVersion': '%d'}}".formatted(name, version);
    }

    private static String event(String type, String name, int version) {
        return json("{'type': '" + type + "', 'object': " + object(name, version) + "}\n");
    }

    @Override
    public void onUpsert(ObjectKey key, ObjectNode object) {
        calls.add("saw " + key.name());
    }

    @Override
    public void onDelete(ObjectKey key) {
        if (key.name().equals("fatal")) {
            throw new IllegalStateException();
        }
        calls.add("gone " + key.name());
    }

    @Override
    public void onSynced(Set<ObjectKey> keys) {
        calls.add("listed " + keys.stream().map(ObjectKey::name).sorted().toList());
    }

    @Override
    public void onFailure(Throwable cause) {
        calls.add("failed " + ClientExceptions.code(cause) + " " + ClientExceptions.describe(cause));
    }
}
