package dev.drover.benchmark.process;

import io.vertx.core.AbstractVerticle;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;

/** Spreads the work for many edges over two Vert.x event loops, so that each edge always uses the same loop. */
public final class EventLoops {
    private static final int COUNT = 2;

    public final Vertx vertx = Vertx.vertx(new VertxOptions()
            .setEventLoopPoolSize(COUNT)
            // A loop that is merely busy with a thousand edges would be reported as blocked.
            .setMaxEventLoopExecuteTime(1)
            .setMaxEventLoopExecuteTimeUnit(TimeUnit.MINUTES)
            .setFileSystemOptions(
                    new FileSystemOptions().setFileCachingEnabled(false).setClassPathResolvingEnabled(false)));

    private final List<Context> contexts = new CopyOnWriteArrayList<>();

    public EventLoops() {
        for (int loop = 0; loop < COUNT; loop++) {
            AbstractVerticle anchor = new AbstractVerticle() {
                @Override
                public void start() {
                    contexts.add(context);
                }
            };
            vertx.deployVerticle(anchor)
                    .toCompletionStage()
                    .toCompletableFuture()
                    .join();
        }
    }

    /** Runs a step for each edge of a range, on that edge's loop. The results come in the order of the edges. */
    public Future<List<Object>> forEach(int from, int to, IntFunction<Future<?>> step) {
        List<Future<Object>> results = new ArrayList<>();
        for (int index = from; index < to; index++) {
            int edge = index;
            Promise<Object> result = Promise.promise();
            contexts.get(edge % COUNT)
                    .runOnContext(now -> Future.succeededFuture()
                            .compose(begun -> step.apply(edge))
                            .onComplete(result::complete, result::fail));
            results.add(result.future());
        }
        return Future.all(results).map(all -> all.list());
    }
}
