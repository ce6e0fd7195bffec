package dev.drover.camel.contract;

import dev.drover.core.CopyKey;
import dev.drover.core.HeaderCases;
import dev.drover.core.ObjectKey;
import dev.drover.core.WireName;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.camel.Exchange;
import org.apache.camel.Message;

/** The message headers that Java and the routes share. {@link HeaderCases} declares those that routes branch on. */
public final class Headers {
    // Public API: users' transforms and the kamelets' documentation name these.
    /** The edges that a policy has gained or lost, if nothing else about its copies has changed. */
    public static final String CHANGED_EDGES = "DroverChangedEdges";

    public static final String EDGE = "DroverEdge";
    public static final String KIND = "DroverKind";
    public static final String NAMESPACE = "DroverNamespace";
    public static final String NAME = "DroverName";
    public static final String EVENT = "DroverEvent";
    public static final String DELETED = "DroverDeleted";
    public static final String READY = "DroverReady";
    public static final String UNREACHABLE = "DroverUnreachable";
    public static final String REASON = "DroverReason";
    public static final String OUTCOME = "DroverOutcome";

    /** The {@link CopyKey} that the exchange reconciles. */
    public static final String COPY = "DroverCopy";

    /** The {@link ObjectKey} of the hub object that the exchange is about. */
    public static final String OBJECT = "DroverObject";

    /** The desired state of the copy, for the steps that run after the body has become an action. */
    public static final String DESIRED = "DroverDesiredState";

    /** Present if the body has become what the edge's stored revision asks for, and not the hub's present object. */
    public static final String FROM_REVISION = "DroverFromRevision";

    /** The {@code Duration} after which a key is to run again. */
    public static final String DELAY = "DroverDelay";

    /** Present if the step has changed what a status shows. */
    public static final String STATUS_DUE = "DroverStatusDue";

    /** An exchange property: the write that {@code mailbox:write} has sent, for the step that reads the answer. */
    public static final String MAILBOX_WRITE = "DroverMailboxWrite";

    private static final ClassValue<String> HEADER_OF = new ClassValue<>() {
        @Override
        protected String computeValue(Class<?> type) {
            return findHeader(type).orElseThrow(() -> new IllegalArgumentException(type + " has no @HeaderCases"));
        }
    };

    private Headers() {}

    /** Puts the case of a value into the header that its type's {@link HeaderCases} names. */
    public static void setCase(Message message, Object value) {
        message.setHeader(HEADER_OF.get(value.getClass()), wireName(value));
    }

    public static String wireName(Object value) {
        return value instanceof Enum<?> constant
                ? constant.name()
                : Objects.requireNonNull(value.getClass().getAnnotation(WireName.class), "no @WireName")
                        .value();
    }

    private static Optional<String> findHeader(Class<?> type) {
        return Optional.ofNullable(type.getAnnotation(HeaderCases.class))
                .map(HeaderCases::value)
                .or(() -> Stream.of(type.getInterfaces())
                        .flatMap(each -> findHeader(each).stream())
                        .findFirst());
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
