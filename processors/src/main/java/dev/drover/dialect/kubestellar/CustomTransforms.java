package dev.drover.dialect.kubestellar;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.ApiResource;
import dev.drover.core.CanonicalJson;
import dev.drover.core.DroverException;
import dev.drover.core.HubObject;
import dev.drover.core.Json;
import dev.drover.core.MessageText;
import dev.drover.core.ObjectKey;
import dev.drover.spi.HubView;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** An immutable snapshot of the hub's KubeStellar CustomTransforms: the fields to remove from each kind's copies. */
final class CustomTransforms {
    private record Target(String group, String resource) {
        static Target of(JsonNode spec) {
            return new Target(Json.text(spec, "apiGroup"), Json.text(spec, "resource"));
        }
    }

    private final Map<Target, Set<String>> names = new HashMap<>();
    private final Map<Target, CanonicalJson> changes = new HashMap<>();

    CustomTransforms(HubView hub) {
        Map<Target, Set<String>> paths = new HashMap<>();
        for (ObjectKey key : hub.keys(KubeStellarKinds.TRANSFORM)) {
            hub.get(key).map(transform -> transform.at("/spec")).ifPresent(spec -> {
                Target target = Target.of(spec);
                names.computeIfAbsent(target, same -> new TreeSet<>()).add(key.name());
                for (String path : Json.strings(spec.path("remove"))) {
                    if (pathError(path).isEmpty()) {
                        paths.computeIfAbsent(target, same -> new TreeSet<>()).add(path);
                    }
                }
            });
        }
        paths.forEach((target, all) -> {
            ObjectNode change = Json.object();
            all.forEach(change.putArray(KubeStellarRenderer.REMOVE)::add);
            changes.put(target, CanonicalJson.of(change));
        });
    }

    private static Optional<String> pathError(String path) {
        try {
            FieldPath.parse(path);
            return Optional.empty();
        } catch (DroverException bad) {
            return Optional.of(String.valueOf(bad.getMessage()));
        }
    }

    /** The valid paths of all the CustomTransforms for a resource. Empty if there is none. */
    Optional<CanonicalJson> changeFor(ApiResource resource) {
        return Optional.ofNullable(changes.get(new Target(resource.kind().group(), resource.plural())));
    }

    CanonicalJson status(HubObject transform) {
        JsonNode spec = transform.at("/spec");
        ObjectNode status = Json.object().put("observedGeneration", transform.generation());
        List<String> paths = Json.strings(spec.path("remove"));
        IntStream.range(0, paths.size())
                .mapToObj(at -> pathError(paths.get(at)).map(error -> "spec.remove[" + at + "] is skipped: " + error))
                .flatMap(Optional::stream)
                .limit(BindingPolicyStatus.MAX_ERRORS_PER_CAUSE)
                .forEach(error -> status.withArrayProperty("errors").add(MessageText.oneLine(error)));
        Set<String> all = names.getOrDefault(Target.of(spec), Set.of());
        if (all.size() > 1) {
            String warning = "several CustomTransforms are for this resource, and all apply: " + String.join(", ", all);
            status.putArray("warnings").add(MessageText.oneLine(warning));
        }
        return CanonicalJson.of(status);
    }
}
