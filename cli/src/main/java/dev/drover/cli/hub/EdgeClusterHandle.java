package dev.drover.cli.hub;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.DroverException;
import dev.drover.core.ObjectKey;
import dev.drover.kube.http.ApiPaths;
import dev.drover.kube.http.ApiRequest;
import dev.drover.kube.http.ApiResponse;
import dev.drover.sandbox.ConditionWaiter;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** One EdgeCluster on the hub, as a command changes it and waits for it. */
public record EdgeClusterHandle(BlockingKubeClient hub, String name) {
    public String path() {
        return ApiPaths.object(BlockingKubeClient.API, EdgeClusterClient.PLURAL, "", name);
    }

    public ObjectNode read() {
        return require(hub.send(ApiRequest.get(path())));
    }

    public void patch(JsonNode patch) {
        require(hub.send(ApiRequest.mergePatch(path(), patch)));
    }

    /**
     * Waits for Drover's word. A hub that is away meanwhile is waited for too.
     *
     * @param word picks the condition that must turn True
     * @param complaint makes the error from what was last said
     */
    void await(Duration limit, Function<JsonNode, StatusCondition> word, UnaryOperator<String> complaint) {
        AtomicReference<String> obstacle = new AtomicReference<>("");
        boolean isDone = ConditionWaiter.until(limit, () -> {
            ApiResponse response = hub.send(ApiRequest.get(path()));
            if (response.isOutage()) {
                obstacle.set(String.valueOf(hub.failure(response).getMessage()));
                return false;
            }
            StatusCondition condition = word.apply(require(response));
            obstacle.set(condition.message());
            return condition.isTrue();
        });
        if (!isDone) {
            throw new DroverException(complaint.apply(obstacle.get()));
        }
    }

    private ObjectNode require(ApiResponse response) {
        if (!response.isNotFound()) {
            return hub.require(response);
        }
        throw response.isAbsent(ObjectKey.ofEdge(name))
                ? new DroverException("the hub has no edge " + name + "; `drover status` lists those it has")
                : hub.notInstalled();
    }
}
