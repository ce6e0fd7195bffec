package dev.drover.kubestellar;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.model.Amendment;
import dev.drover.model.Document;
import dev.drover.model.HubObject;
import dev.drover.model.HubView;
import dev.drover.model.Json;
import dev.drover.model.ObjectKey;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** The hub's StatusCollectors, each compiled once for each of its revisions. */
final class KnownCollectors {
    private record Compiled(String revision, Collector collector) {}

    private final Map<ObjectKey, Compiled> compiled = new ConcurrentHashMap<>();

    /** Empty if there is none of that name, or it has errors. */
    Optional<Collector> usable(String name, HubView hub) {
        return find(new ObjectKey(Kinds.COLLECTOR, "", name), hub)
                .filter(collector -> collector.errors().isEmpty());
    }

    private Optional<Collector> find(ObjectKey key, HubView hub) {
        Optional<HubObject> object = hub.get(key);
        if (object.isEmpty()) {
            compiled.remove(key);
        }
        return object.map(this::compile);
    }

    private Collector compile(HubObject object) {
        Compiled known = compiled.get(object.key());
        if (known == null || !known.revision().equals(object.revision())) {
            known = new Compiled(
                    object.revision(),
                    Collector.of(object.key().name(), object.content().tree().path("spec")));
            compiled.put(object.key(), known);
        }
        return known.collector();
    }

    Amendment amend(ObjectKey key, HubView hub) {
        HubObject object = hub.get(key).orElse(null);
        if (object == null) {
            compiled.remove(key);
            return new Amendment.None();
        }
        ObjectNode status = Json.object().put("observedGeneration", object.generation());
        compile(object)
                .errors()
                .forEach(error -> status.withArrayProperty("errors").add(error));
        return Amendment.Status.unlessStored(object, Document.of(status), List.of());
    }
}
