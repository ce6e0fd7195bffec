package dev.drover.kubestellar;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.model.Amendment;
import dev.drover.model.HubObject;
import dev.drover.model.Json;
import java.util.List;
import java.util.Set;

/** A policy that was exported from KubeStellar brings its controller's finalizer, which nothing else would remove. */
final class Finalizers {
    private static final String POINTER = "/metadata/finalizers";
    private static final Set<String> UPSTREAM =
            Set.of("bindingpolicy.kubestellar.io/kscontroller", "placement.kubestellar.io/kscontroller");

    private Finalizers() {}

    static Amendment amend(HubObject policy) {
        List<String> finalizers = Json.strings(policy.content().tree().at(POINTER));
        if (!policy.isDeleting() || finalizers.stream().noneMatch(UPSTREAM::contains)) {
            return new Amendment.None();
        }
        ObjectNode wanted = Json.object();
        ArrayNode others = wanted.withArray(POINTER);
        finalizers.stream().filter(each -> !UPSTREAM.contains(each)).forEach(others::add);
        return Amendment.Patch.toward(wanted, List.of(POINTER), policy, List.of(policy.key()));
    }
}
