package dev.drover.state;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.HubObject;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Indexes the hub's CRDs by the kind that each defines. The {@link HubCache} writes it; any thread may read it. */
public final class CrdIndex {
    private record Definition(ObjectKey key, Kind kind, boolean declaresConditions) {}

    private final Map<ObjectKey, Definition> byKey = new ConcurrentHashMap<>();
    private final Map<Kind, Definition> byKind = new ConcurrentHashMap<>();

    void put(HubObject crd) {
        JsonNode spec = crd.content().tree().path("spec");
        Kind kind = new Kind(spec.path("group").asText(), spec.at("/names/kind").asText());
        String statusFields = "/schema/openAPIV3Schema/properties/status/properties";
        Predicate<JsonNode> hasConditions = version -> version.at(statusFields).has("conditions");
        boolean declaresConditions = spec.path("versions").valueStream().anyMatch(hasConditions);
        Definition definition = new Definition(crd.key(), kind, declaresConditions);
        Definition earlier = byKey.put(crd.key(), definition);
        byKind.put(definition.kind(), definition);
        // A listing shows a CRD that was deleted and made again, for another kind, as one change.
        if (earlier != null && !earlier.kind().equals(definition.kind())) {
            reindex(earlier.kind());
        }
    }

    void remove(ObjectKey crd) {
        Optional.ofNullable(byKey.remove(crd)).map(Definition::kind).ifPresent(this::reindex);
    }

    /** Two CRDs can name one kind, as while its plural is being changed. */
    private void reindex(Kind kind) {
        Stream<Definition> remaining =
                byKey.values().stream().filter(each -> each.kind().equals(kind));
        byKind.compute(kind, (same, old) -> remaining.findAny().orElse(null));
    }

    /** A live view of the CRDs' keys. */
    Set<ObjectKey> definitions() {
        return byKey.keySet();
    }

    Optional<ObjectKey> definitionOf(Kind kind) {
        return Optional.ofNullable(byKind.get(kind)).map(Definition::key);
    }

    Optional<Kind> definedBy(ObjectKey crd) {
        return Optional.ofNullable(byKey.get(crd)).map(Definition::kind);
    }

    boolean has(Kind kind) {
        return byKind.containsKey(kind);
    }

    public boolean hasGroup(String group) {
        return byKind.keySet().stream().anyMatch(kind -> kind.group().equals(group));
    }

    public boolean declaresConditions(Kind kind) {
        Definition definition = byKind.get(kind);
        return definition != null && definition.declaresConditions();
    }
}
