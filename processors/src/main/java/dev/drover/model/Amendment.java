package dev.drover.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;

/** The next step towards what a dialect wants the hub to hold. */
public sealed interface Amendment {
    record None() implements Amendment {}

    /** It needs facts that are still on their way. */
    record Wait() implements Amendment {}

    /** One request. All but a create land only on the version of the object that was seen. */
    sealed interface Write extends Amendment {
        ObjectKey key();

        /** The policies whose status is to tell of a refusal. */
        List<ObjectKey> onBehalfOf();
    }

    record Create(ObjectKey key, Document object, List<ObjectKey> onBehalfOf) implements Write {}

    /** Replaces whole parts of an object. They are keyed by JSON pointer, and a null takes one out. */
    record Patch(HubObject object, Document parts, List<ObjectKey> onBehalfOf) implements Write {
        /** For the parts at these pointers, whose parents must exist. None if the object has them as wanted. */
        public static Amendment toward(
                JsonNode wanted, List<String> pointers, HubObject object, List<ObjectKey> onBehalfOf) {
            JsonNode present = object.content().tree();
            // Read back, so that a number compares equal whichever Java type it was put in as.
            JsonNode goal = Document.of(wanted).tree();
            ObjectNode parts = Json.object();
            pointers.stream()
                    .filter(part -> !goal.at(part).equals(present.at(part)))
                    .forEach(part -> parts.set(part, goal.at(part).isMissingNode() ? parts.nullNode() : goal.at(part)));
            return parts.isEmpty() ? new None() : new Patch(object, Document.of(parts), onBehalfOf);
        }

        @Override
        public ObjectKey key() {
            return object.key();
        }
    }

    record Status(HubObject object, Document status, List<ObjectKey> onBehalfOf) implements Write {
        /** None if the object has this status already. */
        public static Amendment unlessStored(HubObject object, Document status, List<ObjectKey> onBehalfOf) {
            return status.equals(object.status()) ? new None() : new Status(object, status, onBehalfOf);
        }

        @Override
        public ObjectKey key() {
            return object.key();
        }
    }

    record Delete(HubObject object, List<ObjectKey> onBehalfOf) implements Write {
        @Override
        public ObjectKey key() {
            return object.key();
        }
    }
}
