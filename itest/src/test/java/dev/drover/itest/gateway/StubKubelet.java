package dev.drover.itest.gateway;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.itest.support.FakeControllers;
import dev.drover.itest.support.Manifests;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.TestCluster;
import dev.drover.sandbox.GatewayCertificates;
import dev.drover.sandbox.Ports;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.net.PemKeyCertOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Serves containers' logs to an edge's API server, as the kubelet of the Node that {@link #bind} puts pods on. */
final class StubKubelet implements AutoCloseable {
    static final String CRASH = "FATAL: cannot reach the payment terminal";
    static final ObjectRef NODE = new ObjectRef("v1", "Node", "", "box");

    /** The responses of followed logs, which stay open. */
    final List<HttpServerResponse> followers = new CopyOnWriteArrayList<>();

    private final Vertx vertx = Vertx.vertx();
    private final List<Runnable> cleanUps = new ArrayList<>();
    private final int port;

    /** A log has its request's URI, and then the line of a crash. */
    StubKubelet(GatewayCertificates keys) {
        PemKeyCertOptions pem = new PemKeyCertOptions()
                .setCertPath(keys.certificate().toString())
                .setKeyPath(keys.key().toString());
        port = vertx.createHttpServer(new HttpServerOptions().setSsl(true).setKeyCertOptions(pem))
                .requestHandler(request -> {
                    request.response().setChunked(true).write(request.uri() + "\n" + CRASH + "\n");
                    if (request.getParam("follow") == null) {
                        request.response().end();
                    } else {
                        followers.add(request.response());
                    }
                })
                .listen(0, Ports.LOOPBACK)
                .toCompletionStage()
                .toCompletableFuture()
                .join()
                .actualPort();
    }

    void bind(TestCluster edge, ObjectRef pod) {
        edge.apply(NODE, Manifests.EMPTY);
        FakeControllers.patchStatus(edge, NODE, """
                {addresses: [{type: InternalIP, address: %s}], daemonEndpoints: {kubeletEndpoint: {Port: %d}}}
                """.formatted(Ports.LOOPBACK, port));
        JsonNode binding =
                TestCluster.yaml("{metadata: {name: %s}, target: {name: %s}}".formatted(pod.name(), NODE.name()));
        edge.write("POST", pod.path() + "/binding", "application/json", binding).orThrow();
        // A pod on a Node waits for its kubelet to end it, unless its deletion has no grace period.
        cleanUps.add(() -> {
            edge.kubectl("delete", "pod", pod.name(), "--namespace", pod.namespace(), "--force", "--ignore-not-found")
                    .orFail();
            edge.delete(NODE);
        });
    }

    @Override
    public void close() {
        cleanUps.forEach(Runnable::run);
        vertx.close();
    }
}
