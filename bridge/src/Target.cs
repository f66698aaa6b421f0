using System;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;

namespace VtluaBridge
{
    // What a request acts on: an object, the copy of a struct, or with no value a type's static members.
    sealed class Target
    {
        public object Value;
        public Type Type;

        // Of a struct: the field that it was copied from, or that it came from a property or an indexer.
        Target owner;
        FieldInfo field;
        bool detached;

        public bool IsStruct => Value is ValueType;

        // The entry for what a member of this holds. A null field is a property or an indexer.
        public Target Part(FieldInfo from) => new Target { owner = this, field = from, detached = from == null || IsStruct && detached };

        // C# refuses transform.position.x = 1 too.
        public void RequireAssignable()
        {
            if (IsStruct && detached)
                throw new Failure("copy", "this " + TypeNames.Of(Type) + " is a copy, which a property or an indexer returned");
        }

        // Runs change on the value. What it alters in a struct goes into the field that the struct
        // came from as well, so that hit.m_damage.m_fire = 50 does what it does in C#.
        public void Change(Action<object> change, FieldInfo assigned = null)
        {
            object before = RuntimeHelpers.GetObjectValue(Value);
            change(Value);
            if (!IsStruct || field == null || detached)
                return;
            foreach (FieldInfo part in Member.InstanceFields(Type).Where(f => f == assigned || !Equals(f.GetValue(before), f.GetValue(Value))))
                Update(live => part.SetValue(live, part.GetValue(Value)));
        }

        // Applies change to the struct as its field holds it now.
        void Update(Action<object> change)
        {
            Action<object> inOwner = holder =>
            {
                object live = field.GetValue(holder);
                change(live);
                field.SetValue(holder, live);
            };
            if (field.IsInitOnly)
                throw new Failure("bad_value", field.Name + " is readonly, so only this copy of it has changed");
            inOwner(owner.Value);
            if (owner.IsStruct && owner.field != null)
                owner.Update(inOwner);
        }
    }
}
