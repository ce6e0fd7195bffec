package dev.drover.camel.contract;

import dev.drover.core.CopyKey;
import dev.drover.core.ObjectKey;
import org.apache.camel.Exchange;
import org.apache.camel.Message;

/** The headers that the routes read. Those that a user's transform and the kamelets describe are API. */
public final class Headers {
    public static final String EDGE = "DroverEdge";
    public static final String KIND = "DroverKind";
    static final String NAMESPACE = "DroverNamespace";
    static final String NAME = "DroverName";

    public static final String EVENT = "DroverEvent";
    public static final String DELETED = "DroverDeleted";
    public static final String READY = "DroverReady";
    public static final String UNREACHABLE = "DroverUnreachable";
    public static final String REASON = "DroverReason";
    public static final String COPY = "DroverCopy";
    public static final String OBJECT = "DroverObject";
    public static final String VERDICT = "DroverVerdict";
    public static final String ORDER = "DroverOrder";
    public static final String ACTION = "DroverAction";
    public static final String OUTCOME = "DroverOutcome";
    public static final String NEXT = "DroverNext";
    public static final String NEED = "DroverNeed";
    public static final String CHOICE = "DroverChoice";
    public static final String STATUS = "DroverStatus";
    public static final String DELAY = "DroverDelay";

    private Headers() {}

    /** The case of a sealed type, for a route to branch on. */
    public static String caseOf(Object value) {
        return value.getClass().getSimpleName();
    }

    public static void describe(Message message, ObjectKey object) {
        message.setHeader(KIND, object.kind().name());
        message.setHeader(NAMESPACE, object.namespace());
        message.setHeader(NAME, object.name());
    }

    public static void describe(Message message, CopyKey copy) {
        describe(message, copy.object());
        message.setHeader(EDGE, copy.edge());
        message.setHeader(COPY, copy);
    }

    public static CopyKey copy(Exchange exchange) {
        return exchange.getMessage().getHeader(COPY, CopyKey.class);
    }
}
