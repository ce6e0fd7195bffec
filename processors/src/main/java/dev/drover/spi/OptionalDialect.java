package dev.drover.spi;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.HubObject;

/**
 * A dialect that is served only on a hub where {@code drover install --dialect} has installed it. Its own route file,
 * {@code routes/NAME.yaml}, keeps its objects and its markers on the hub. Markers are the labels and annotations that
 * the dialect sets on users' objects.
 */
public interface OptionalDialect extends Dialect {
    /**
     * Creates the bean that the dialect's routes know by the dialect's name. The route {@code
     * direct:drover-NAME-after-status} receives the key of each hub object whose status has been reconciled.
     */
    Object bean(DialectContext context);

    /** Removes the dialect's markers from a copy, whichever dialect's policy wants that copy. */
    void removeMarkers(ObjectNode copy);

    /** Whether a hub object has a marker that the dialect must remove before Drover stops serving the dialect. */
    boolean hasMarkers(HubObject object);
}
