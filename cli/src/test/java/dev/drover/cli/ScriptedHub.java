package dev.drover.cli;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** A fake hub on loopback with fixed responses, for the states that a real hub cannot be held in. */
public final class ScriptedHub implements AutoCloseable {
    private record Answer(int code, String body) {}

    public final List<String> requests = new CopyOnWriteArrayList<>();

    private final Map<String, Answer> answers = new ConcurrentHashMap<>();
    private final HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);

    public ScriptedHub() throws IOException {
        server.createContext("/", this::serve);
        server.start();
    }

    /** A method and a space before the path limit it to that method. The body may use single quotes for double. */
    public void answer(String path, int code, String body) {
        answers.put(path, new Answer(code, body.replace('\'', '"')));
    }

    public Path kubeconfig(Path file) throws IOException {
        return Files.writeString(file, """
                current-context: a
                contexts: [{name: a, context: {cluster: a}}]
                clusters: [{name: a, cluster: {server: "http://127.0.0.1:%d"}}]
                """.formatted(server.getAddress().getPort()));
    }

    private void serve(HttpExchange exchange) throws IOException {
        String path = exchange.getRequestURI().getPath();
        String body = new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8);
        requests.add((exchange.getRequestMethod() + " " + path + " " + body).strip());
        Answer usual = answers.getOrDefault(path, new Answer(404, "404 page not found"));
        Answer answer = answers.getOrDefault(exchange.getRequestMethod() + " " + path, usual);
        byte[] bytes = answer.body().getBytes(StandardCharsets.UTF_8);
        exchange.sendResponseHeaders(answer.code(), bytes.length);
        exchange.getResponseBody().write(bytes);
        exchange.close();
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
