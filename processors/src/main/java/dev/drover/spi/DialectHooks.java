package dev.drover.spi;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.HubObject;
import dev.drover.core.Kind;
import java.time.Instant;
import java.util.Optional;

/** The optional interfaces that a {@link Dialect} implements to use a feature that only some policy APIs have. */
public interface DialectHooks {
    /** For a dialect whose policies return an object's status to the hub only on request, as KubeStellar's do. */
    interface StatusReturn {
        /** Whether the object's markers say that its status was written at the request of such a policy. */
        boolean hasReturnedStatus(HubObject object);
    }

    /** For a dialect that renders copies from hub objects of other kinds, as KubeStellar does from ConfigMaps. */
    interface RenderSources {
        boolean rendersFrom(Kind kind);
    }

    /** For a dialect that mirrors an edge's own objects on the hub, as kcp does with PersistentVolumes. */
    interface Upsync {
        /** Selects the objects to watch on an edge. Only a push edge can be watched. */
        Optional<EdgeLocalObjects.Selector> edgeLocalSelector(String edge, HubView hub);

        /** Whether a hub object is a mirror, whose status the dialect's routes write and the engine leaves alone. */
        boolean isMirror(HubObject object);
    }

    /** For a dialect that has its own way to drain an edge, as kcp has {@code evictAfter}. */
    interface Drain {
        /** Whether the drain has begun. The deletion brake then exempts the copies of the dialect's policies. */
        boolean isDraining(String edge, HubView hub, Instant now);
    }

    /** For a dialect whose {@code Ready} condition does not mean that all copies are ready, as kcp's does not. */
    interface StatusTranslation {
        /** Gives a policy's status the meaning that a Propagation's has, for the CLI and the fleet page. */
        JsonNode translate(JsonNode status);
    }
}
