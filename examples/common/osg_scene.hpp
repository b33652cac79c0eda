#pragma once

#include <osg/Group>
#include <osg/ShapeDrawable>

namespace example {

/// A red ball, a green box and a blue cone.
inline osg::ref_ptr<osg::Node> osg_scene() {
    const osg::ref_ptr group = new osg::Group;
    const auto add = [&](osg::Shape* shape, const osg::Vec4& color) {
        const osg::ref_ptr drawable = new osg::ShapeDrawable(shape);
        drawable->setColor(color);
        group->addChild(drawable);
    };
    add(new osg::Sphere({-2.4F, 0, 0}, 1), {1, 0.2F, 0.2F, 1});
    add(new osg::Box({0, 0, 0}, 1.6F), {0.2F, 1, 0.2F, 1});
    add(new osg::Cone({2.4F, 0, -0.5F}, 1, 2.2F), {0.2F, 0.4F, 1, 1});
    return group;
}

}  // namespace example
