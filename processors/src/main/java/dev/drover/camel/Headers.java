package dev.drover.camel;

import dev.drover.model.CopyKey;
import dev.drover.model.ObjectKey;
import org.apache.camel.Exchange;
import org.apache.camel.Message;

/** The headers that the routes read. Those that a user's transform and the kamelets describe are API. */
final class Headers {
    static final String EDGE = "DroverEdge";
    static final String KIND = "DroverKind";
    static final String NAMESPACE = "DroverNamespace";
    static final String NAME = "DroverName";

    static final String EVENT = "DroverEvent";
    static final String DELETED = "DroverDeleted";
    static final String READY = "DroverReady";
    static final String UNREACHABLE = "DroverUnreachable";
    static final String REASON = "DroverReason";
    static final String COPY = "DroverCopy";
    static final String OBJECT = "DroverObject";
    static final String VERDICT = "DroverVerdict";
    static final String ORDER = "DroverOrder";
    static final String ACTION = "DroverAction";
    static final String OUTCOME = "DroverOutcome";
    static final String NEXT = "DroverNext";
    static final String NEED = "DroverNeed";
    static final String CHOICE = "DroverChoice";
    static final String STATUS = "DroverStatus";
    static final String DELAY = "DroverDelay";

    private Headers() {}

    /** The case of a sealed type, for a route to branch on. */
    static String caseOf(Object value) {
        return value.getClass().getSimpleName();
    }

    static void describe(Message message, ObjectKey object) {
        message.setHeader(KIND, object.kind().name());
        message.setHeader(NAMESPACE, object.namespace());
        message.setHeader(NAME, object.name());
    }

    static void describe(Message message, CopyKey copy) {
        describe(message, copy.object());
        message.setHeader(EDGE, copy.edge());
        message.setHeader(COPY, copy);
    }

    static CopyKey copy(Exchange exchange) {
        return exchange.getMessage().getHeader(COPY, CopyKey.class);
    }
}
