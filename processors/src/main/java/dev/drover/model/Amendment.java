package dev.drover.model;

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

    /** An RFC 7386 merge patch. */
    record Patch(HubObject object, Document patch, List<ObjectKey> onBehalfOf) implements Write {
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
