package dev.drover.kcp;

import dev.drover.model.DialectKind;
import dev.drover.model.Kind;
import dev.drover.model.ObjectKey;
import java.util.List;

/** The kinds of kcp. */
final class Kinds {
    static final Kind TARGET = new Kind("workload.kcp.io", "SyncTarget");
    static final Kind LOCATION = new Kind("scheduling.kcp.io", "Location");
    static final Kind PLACEMENT = new Kind("scheduling.kcp.io", "Placement");
    static final Kind BINDING = new Kind("apis.kcp.io", "APIBinding");

    static final List<DialectKind> ALL = List.of(
            new DialectKind(TARGET, "synctargets", DialectKind.Role.STEERING),
            new DialectKind(LOCATION, "locations", DialectKind.Role.STEERING),
            new DialectKind(BINDING, "apibindings", DialectKind.Role.RECORD),
            new DialectKind(PLACEMENT, "placements", DialectKind.Role.POLICY));

    private Kinds() {}

    static ObjectKey target(String name) {
        return new ObjectKey(TARGET, "", name);
    }
}
