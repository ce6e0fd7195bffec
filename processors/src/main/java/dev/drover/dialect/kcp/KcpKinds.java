package dev.drover.dialect.kcp;

import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.spi.DialectKind;
import java.util.List;

/** The custom resource kinds of the kcp dialect. */
final class KcpKinds {
    static final Kind SYNC_TARGET = new Kind("workload.kcp.io", "SyncTarget");
    static final Kind LOCATION = new Kind("scheduling.kcp.io", "Location");
    static final Kind PLACEMENT = new Kind("scheduling.kcp.io", "Placement");
    static final Kind API_BINDING = new Kind("apis.kcp.io", "APIBinding");

    static final List<DialectKind> ALL = List.of(
            new DialectKind(SYNC_TARGET, "synctargets", DialectKind.Role.CONTROL),
            new DialectKind(LOCATION, "locations", DialectKind.Role.CONTROL),
            new DialectKind(API_BINDING, "apibindings", DialectKind.Role.INFORMATIONAL),
            new DialectKind(PLACEMENT, "placements", DialectKind.Role.POLICY));

    private KcpKinds() {}

    static ObjectKey target(String name) {
        return new ObjectKey(SYNC_TARGET, "", name);
    }
}
