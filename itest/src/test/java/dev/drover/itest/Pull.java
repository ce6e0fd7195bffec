package dev.drover.itest;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Has these edges of the shared fleet in pull mode, for the tests of a {@link Scenario} and of the classes in it. */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@interface Pull {
    String[] value();
}
