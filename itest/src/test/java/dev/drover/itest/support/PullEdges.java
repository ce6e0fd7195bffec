package dev.drover.itest.support;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Has these edges of the shared fleet in pull mode, for the tests of a {@link FleetTestBase} and of the classes in it.
 */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
public @interface PullEdges {
    String[] value();
}
