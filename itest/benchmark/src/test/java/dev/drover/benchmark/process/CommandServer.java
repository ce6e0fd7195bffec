package dev.drover.benchmark.process;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.benchmark.workload.JsonBytes;
import dev.drover.sandbox.Ports;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.io.OutputStream;
import java.util.function.BiFunction;

/** Serves the commands of a {@link RemoteJvm} over HTTP on loopback, inside that other JVM. */
public final class CommandServer {
    private CommandServer() {}

    /** Serves until standard input ends, so that the JVM cannot outlive the benchmark. */
    public static void serve(Vertx vertx, int port, BiFunction<String, JsonNode, Future<?>> commands)
            throws IOException {
        vertx.createHttpServer()
                .requestHandler(request -> request.body()
                        .compose(body -> commands.apply(request.path().substring(1), JsonBytes.parse(body.getBytes())))
                        .onSuccess(result ->
                                request.response().end(result instanceof JsonNode json ? json.toString() : "{}"))
                        .onFailure(
                                failure -> request.response().setStatusCode(500).end(failure.toString())))
                .listen(port, Ports.LOOPBACK)
                .onSuccess(server -> System.out.println("listening"))
                .onFailure(failure -> {
                    failure.printStackTrace();
                    System.exit(1);
                });
        System.in.transferTo(OutputStream.nullOutputStream());
        System.exit(0);
    }
}
