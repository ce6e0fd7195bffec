package dev.drover.kubestellar;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.model.Amendment;
import dev.drover.model.Document;
import dev.drover.model.HubObject;
import dev.drover.model.Json;
import dev.drover.model.ObjectKey;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Brings an object that Drover writes for the dialect to what it should be. */
final class Records {
    private static final String OWNERS = "/metadata/ownerReferences";

    private Records() {}

    /** The pointers name the parts that are Drover's alone, as the owner references are. The rest stays as it is. */
    static Amendment converge(ObjectNode wanted, Optional<HubObject> stored, ObjectKey policy, String... pointers) {
        if (stored.isEmpty()) {
            return new Amendment.Create(ObjectKey.of(wanted), Document.of(wanted), List.of(policy));
        }
        ObjectNode present = stored.get().content().tree();
        // Read back, so that a number compares equal whichever Java type it was put in as.
        ObjectNode goal = Document.of(wanted).tree();
        ObjectNode patch = Json.object();
        Stream.concat(Stream.of(OWNERS), Stream.of(pointers))
                .map(JsonPointer::compile)
                .filter(part -> !goal.at(part).equals(present.at(part)))
                .forEach(part -> patch.withObject(part.head())
                        .set(part.last().getMatchingProperty(), replacing(present.at(part), goal.at(part))));
        return patch.isEmpty()
                ? new Amendment.None()
                : new Amendment.Patch(stored.get(), Document.of(patch), List.of(policy));
    }

    /** The merge patch that makes one value of another. */
    private static JsonNode replacing(JsonNode from, JsonNode to) {
        if (to.isMissingNode()) {
            return NullNode.getInstance();
        }
        if (!from.isObject() || !to.isObject()) {
            return to;
        }
        ObjectNode patch = Json.object();
        Stream.concat(from.propertyStream(), to.propertyStream())
                .map(Map.Entry::getKey)
                .filter(name -> !from.path(name).equals(to.path(name)))
                .forEach(name -> patch.set(name, replacing(from.path(name), to.path(name))));
        return patch;
    }
}
