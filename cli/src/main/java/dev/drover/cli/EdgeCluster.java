package dev.drover.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.kube.ApiPaths;
import dev.drover.kube.Reply;
import dev.drover.kube.Request;
import dev.drover.model.DroverException;
import dev.drover.model.ObjectKey;
import dev.drover.sandbox.Waiting;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** One EdgeCluster on the hub, as a command changes it and waits for it. */
record EdgeCluster(Connection hub, String name) {
    String path() {
        return ApiPaths.object(Connection.API, Edges.PLURAL, "", name);
    }

    ObjectNode read() {
        return require(hub.send(Request.get(path())));
    }

    void patch(JsonNode patch) {
        require(hub.send(Request.mergePatch(path(), patch)));
    }

    /**
     * Waits for Drover's word. A hub that is away meanwhile is waited for too.
     *
     * @param word picks the condition that must turn True
     * @param complaint makes the error from what was last said
     */
    void await(Duration limit, Function<JsonNode, Condition> word, UnaryOperator<String> complaint) {
        AtomicReference<String> obstacle = new AtomicReference<>("");
        boolean isDone = Waiting.until(limit, () -> {
            Reply reply = hub.send(Request.get(path()));
            if (reply.isOutage()) {
                obstacle.set(String.valueOf(hub.failure(reply).getMessage()));
                return false;
            }
            Condition condition = word.apply(require(reply));
            obstacle.set(condition.message());
            return condition.isTrue();
        });
        if (!isDone) {
            throw new DroverException(complaint.apply(obstacle.get()));
        }
    }

    private ObjectNode require(Reply reply) {
        if (!reply.isNotFound()) {
            return hub.require(reply);
        }
        throw reply.isAbsent(ObjectKey.ofEdge(name))
                ? new DroverException("the hub has no edge " + name + "; `drover status` lists those it has")
                : hub.notInstalled();
    }
}
