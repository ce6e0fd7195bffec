package dev.drover.kube;

import dev.drover.model.DroverException;
import io.fabric8.kubernetes.client.http.AsyncBody;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.fabric8.kubernetes.client.http.Interceptor;
import io.fabric8.kubernetes.client.http.StandardHttpRequest;
import io.vertx.core.Vertx;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Fails an answer that stops half way, and closes its connection. The client's own limit ends with the headers, so
 * such a listing would never end, and each such request would keep a socket.
 */
record BodyTimeout(Vertx vertx) implements Interceptor {
    /** How often within its limit an answer is looked at. */
    private static final int CHECKS = 10;

    private static final class Progress implements AsyncBody.Consumer<List<ByteBuffer>> {
        volatile long movedAt = System.nanoTime();
        final AsyncBody.Consumer<List<ByteBuffer>> reader;

        Progress(AsyncBody.Consumer<List<ByteBuffer>> reader) {
            this.reader = reader;
        }

        @Override
        public void consume(List<ByteBuffer> bytes, AsyncBody body) throws Exception {
            movedAt = System.nanoTime();
            reader.consume(bytes, body);
        }

        @Override
        public <U> U unwrap(Class<U> type) {
            return type.isInstance(this) ? type.cast(this) : reader.unwrap(type);
        }
    }

    @Override
    public AsyncBody.Consumer<List<ByteBuffer>> consumer(
            AsyncBody.Consumer<List<ByteBuffer>> reader, HttpRequest request) {
        return new Progress(reader);
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored")
    public void after(
            HttpRequest request, HttpResponse<?> response, AsyncBody.@Nullable Consumer<List<ByteBuffer>> reader) {
        Duration limit = request instanceof StandardHttpRequest standard ? standard.getTimeout() : null;
        if (reader == null
                || limit == null
                || limit.toMillis() < CHECKS
                || !(response.body() instanceof AsyncBody body)) {
            return; // A watch, which may be silent for as long as it likes.
        }
        Progress progress = reader.unwrap(Progress.class);
        progress.movedAt = System.nanoTime();
        long timer = vertx.setPeriodic(limit.toMillis() / CHECKS, each -> {
            if (System.nanoTime() - progress.movedAt > limit.toNanos()) {
                body.done().completeExceptionally(new DroverException("the server did not answer in time"));
                body.cancel();
            }
        });
        body.done().whenComplete((done, failure) -> vertx.cancelTimer(timer));
    }
}
