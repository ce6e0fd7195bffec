package dev.drover.spi;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.HeaderCases;
import dev.drover.core.HubObject;
import dev.drover.core.Json;
import dev.drover.core.ObjectKey;
import dev.drover.core.WireName;
import java.util.List;

/** The next request, if any, that brings a hub object to the state that a dialect wants. */
@HeaderCases("DroverHubWrite")
public sealed interface HubWrite {
    @WireName("None")
    record None() implements HubWrite {}

    /** The desired state depends on caches or decisions that are not ready, so the key must be retried. */
    @WireName("Wait")
    record Wait() implements HubWrite {}

    /** One request to the hub's API server. */
    sealed interface Write extends HubWrite {
        ObjectKey key();

        /** The policies whose status reports a rejection of this write. */
        List<ObjectKey> onBehalfOf();
    }

    /** A request about an object that exists. The request succeeds only on this version of the object. */
    sealed interface Change extends Write {
        HubObject object();

        @Override
        default ObjectKey key() {
            return object().key();
        }
    }

    @WireName("Write")
    record Create(ObjectKey key, CanonicalJson object, List<ObjectKey> onBehalfOf) implements Write {}

    /** Replaces whole parts of an object. The parts are keyed by JSON pointer, and a null removes a part. */
    @WireName("Write")
    record Patch(HubObject object, CanonicalJson parts, List<ObjectKey> onBehalfOf) implements Change {
        /** Patches the parts at these pointers, whose parents must exist. None if they are already as wanted. */
        public static HubWrite toward(
                JsonNode wanted, List<String> pointers, HubObject object, List<ObjectKey> onBehalfOf) {
            JsonNode present = object.content().tree();
            // Read back, so that a number compares equal whichever Java type it was put in as.
            JsonNode goal = CanonicalJson.of(wanted).tree();
            ObjectNode parts = Json.object();
            pointers.stream()
                    .filter(part -> !goal.at(part).equals(present.at(part)))
                    .forEach(part -> parts.set(part, goal.at(part).isMissingNode() ? parts.nullNode() : goal.at(part)));
            return parts.isEmpty() ? new None() : new Patch(object, CanonicalJson.of(parts), onBehalfOf);
        }
    }

    @WireName("Write")
    record Status(HubObject object, CanonicalJson status, List<ObjectKey> onBehalfOf) implements Change {
        /** None if the object has this status already. */
        public static HubWrite unlessStored(HubObject object, CanonicalJson status, List<ObjectKey> onBehalfOf) {
            return status.equals(object.status()) ? new None() : new Status(object, status, onBehalfOf);
        }
    }

    @WireName("Write")
    record Delete(HubObject object, List<ObjectKey> onBehalfOf) implements Change {}
}
