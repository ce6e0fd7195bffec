package dev.drover.benchmark.process;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.benchmark.workload.JsonBytes;
import dev.drover.sandbox.Ports;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Starts another JVM of the benchmark, and sends commands to the {@link CommandServer} in it. */
public final class RemoteJvm implements AutoCloseable {
    private final int port = Ports.free(1).get(0);
    private final HttpClient http = HttpClient.newBuilder()
            .proxy(HttpClient.Builder.NO_PROXY)
            .version(HttpClient.Version.HTTP_1_1)
            .build();
    private final BenchProcess process;

    public RemoteJvm(Class<?> main, List<String> flags, Path log) {
        List<String> command = new ArrayList<>(List.of(BenchProcess.ofJdk("java")));
        command.addAll(flags);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName(), Integer.toString(port)));
        process = new BenchProcess(new ProcessBuilder(command), log);
        process.await(Duration.ofMinutes(1), () -> process.output().contains("listening"));
    }

    public BenchProcess process() {
        return process;
    }

    public CompletableFuture<ObjectNode> send(String command, JsonNode arguments) {
        HttpRequest request = HttpRequest.newBuilder(
                        URI.create("http://" + Ports.LOOPBACK + ":" + port + "/" + command))
                .POST(HttpRequest.BodyPublishers.ofByteArray(JsonBytes.bytes(arguments)))
                .build();
        return http.sendAsync(request, HttpResponse.BodyHandlers.ofString()).thenApply(response -> {
            if (response.statusCode() != 200) {
                throw new IllegalStateException(command + " failed: " + response.body());
            }
            return JsonBytes.parse(response.body());
        });
    }

    public ObjectNode call(String command, JsonNode arguments) {
        return send(command, arguments).orTimeout(10, TimeUnit.MINUTES).join();
    }

    @Override
    public void close() {
        process.close();
    }
}
