package dev.drover.itest.support;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Puts the named edges of the shared fleet in pull mode, for a {@link FleetTestBase} and its nested classes. */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
public @interface PullEdges {
    /** The edges that have a mailbox. */
    String[] value() default {};

    /** The edges whose agents dial the gateway. */
    String[] gateway() default {};

    /** Whether the tests are about that one way, so that {@code -Dit.transport} leaves the edges as they are. */
    boolean isFixed() default false;
}
