// A mod for the older Game.cs. Each line is a case: a class, and after "//=" what
// `vtlua compat` must say of it on the newer game. The same class is run there
// on Mono, or else given to HarmonyX, where it must throw if it says "throws".
using System;
using System.Collections;
using System.Collections.Generic;
using System.Reflection;
using HarmonyLib;
using static Support;

public static class Support
{
    public const BindingFlags Private = BindingFlags.NonPublic | BindingFlags.Instance;
    public static object Kept;
    public static Harmony Patcher;
    public static void Need(object found) { if (found == null) throw new NullReferenceException(); }
    public static void Awake() { Patcher.PatchAll(typeof(Support).Assembly); }
}

// References
class Unchanged { static void Run() { var why = ""; var o = new Oven(); o.Heat(o.m_grid[0, 0], ref why); o.Take(new List<Door>()); o.Bake(null, null); } } //=
class TypeGone { static void Run() { new Kiln().Fire(); } } //= throws error missing-type Kiln
class NestedTypeGone { static void Run() { Kept = typeof(Oven.Rack); } } //= throws error missing-type Oven/Rack
class TypeArgumentGone { static void Run() { Kept = new List<Kiln[]>(); } } //= throws error missing-type Kiln
class MethodArgumentGone { static void Run() { Kept = Array.Empty<Kiln>(); } } //= throws error missing-type Kiln
class CaughtTypeGone { static void Run() { try { Need(""); } catch (Burnt) { } } } //= throws error missing-type Burnt
class FieldOfGoneType { class Holder { public Kiln kiln = null; } static void Run() { Kept = new Holder(); } } //= throws error missing-type Kiln
class TypeForwarded { static void Run() { Utils.Forwarded.Inner.Call(); } } //=
class TypeMovedWithoutForwarder { static void Run() { Kept = new Utils.Moved(); } } //= throws error missing-type Utils.Moved
class FieldGone { static void Run() { Kept = new Oven().m_soot; } } //= throws error missing-field Oven::m_soot
class FieldOfAnotherType { static void Run() { Kept = new Oven().m_fuel; } } //= throws error missing-field Oven::m_fuel
class FieldNowVolatile { static void Run() { Kept = new Oven().m_smoke; } } //= throws error missing-field Oven::m_smoke
class FieldNowProperty { static void Run() { Kept = new Oven().m_ash; } } //= throws error missing-field Oven::m_ash
class FieldNowConstant { static void Run() { Kept = Oven.Anyone; } } //= throws error missing-field Oven::Anyone
class FieldNowStatic { static void Run() { Kept = new Oven().m_shared; } } //=
class FieldNoLongerStatic { static void Run() { Kept = Oven.m_own; } } //= warning missing-field Oven::m_own
class FieldMovedToBase { static void Run() { Kept = new Oven().m_floors; } } //=
class FieldMovedToGenericBase { static void Run() { Kept = new BookShelf().m_top; } } //= throws error missing-field BookShelf::m_top
class MethodGone { static void Run() { new Oven().Stoke(); } } //= throws error missing-method Oven::Stoke
class MethodGoneInLambda { static void Run() { Action<Oven> act = o => o.Stoke(); act(new Oven()); } } //= throws error missing-method Oven::Stoke
class OptionalParameterAdded { static void Run() { new Oven().Fuel(1); } } //= throws error missing-method Oven::Fuel
class MethodNowStatic { static void Run() { new Oven().Clean(); } } //= throws error missing-method Oven::Clean
class ResultOfAnotherType { static void Run() { new Oven().Weigh(); } } //= throws error missing-method Oven::Weigh
class TypeParameterAdded { static void Run() { new Oven().Stack<int>(); } } //= throws error missing-method Oven::Stack
class SetterGone { static void Run() { new Oven().Width = 1; } } //= throws error missing-method Oven::set_Width
class MethodMovedToBase { static void Run() { new Oven().Repair(); } } //=
class MethodMovedToGenericBase { static void Run() { new BookShelf().Put(""); } } //=
class MethodMovedToBaseInterface { class Cow : IFeed { public void Eat() { } } static void Run() { ((IFeed)new Cow()).Eat(); } } //= throws error missing-method IFeed::Eat
class MethodOfGenericClassChanged { static void Run() { new Crate<int>().Put(1); } } //= throws error missing-method Crate`1::Put
class OverrideOfObjectDropped { class Mine : Oven { public string Name() { return base.ToString(); } } static void Run() { new Mine().Name(); } } //=
class ConstructorOnlyInBase { static void Run() { Kept = new Oven(2); } } //= throws error missing-method Oven::.ctor
class ClassNowAbstract { static void Run() { Kept = new Cart(); } } //= throws error missing-method Cart::.ctor

// Access
class FieldNowPrivate { static void Run() { Kept = new Oven().m_secret; } } //= throws warning access Oven::m_secret
class MethodNowPrivate { static void Run() { new Oven().Whisper(); } } //= throws warning access Oven::Whisper
class MethodNowProtected { static void Run() { new Oven().Guard(); } } //= throws warning access Oven::Guard
class ProtectedInDerivedClass { class Mine : Oven { public void Use() { Guard(); } } static void Run() { new Mine().Use(); } } //=
class MethodOfInternalClass { static void Run() { Hidden.Show(); } } //= throws warning access Hidden::Show
class FieldOfInternalClass { static void Run() { Kept = Hidden.s_count; } } //=

// Classes
class InterfaceMethodAdded { class Mine : IHover { public string Text() { return ""; } } static void Run() { Kept = new Mine(); } } //= throws error unimplemented IHover::Offset
class InterfaceOfOwnBase { abstract class Base : IHover { public string Text() { return ""; } } class Mine : Base { } static void Run() { Kept = new Mine(); } } //= throws error unimplemented IHover::Offset
class InterfaceOfAbstractClass { abstract class Base : IHover { public string Text() { return ""; } public static void Call() { } } static void Run() { Base.Call(); } } //=
class BaseInterfaceAdded { class Mine : IPet { } static void Run() { Kept = new Mine(); } } //= throws error unimplemented INamed::Name
class ImplementationNotVirtual { class Mine : IKnock { public void Knock() { } } static void Run() { Kept = new Mine(); } } //= throws error unimplemented IKnock::Knock
class ImplementedByObject { class Mine : IPrint { } static void Run() { Kept = new Mine(); } } //=
class GenericInterfaceKept { class Mine : IGrip<Door>, IGrip<int> { public void Hold(Door d) { } void IGrip<int>.Hold(int n) { } } static void Run() { Kept = new Mine(); } } //=
class ExplicitMethodGone { class Mine : IUse { void IUse.Use() { } } static void Run() { Kept = new Mine(); } } //= throws error missing-method IUse::Use
class AbstractMethodAdded { class Mine : Effect { } static void Run() { Kept = new Mine(); } } //= throws error unimplemented Effect::Apply
class GenericAbstractKept { class Mine : Spell<Door> { public override void Cast(Door on) { } } static void Run() { Kept = new Mine(); } } //=
class VirtualNowAbstract { class Mine : Cart { public override void Roll() { } } static void Run() { Kept = new Mine(); } } //=
class BaseNowSealed { class Mine : Boat { } static void Run() { Kept = new Mine(); } } //= warning unimplemented Boat
class OverriddenMethodChanged { class Mine : Status { public override void Modify(float speed) { } } static void Run() { Kept = new Mine(); } } //= warning missing-method Status::Modify

// Patches' targets
[HarmonyPatch(typeof(Oven), "Spare")] class TargetKept { static void Postfix() { } } //=
[HarmonyPatch(typeof(Oven), "Stoke")] class TargetGone { static void Postfix() { } } //= throws error patch-target Oven::Stoke
[HarmonyPatch(typeof(Kiln), "Fire")] class TargetClassGone { static void Postfix() { } } //= throws error patch-target Kiln::Fire
[HarmonyPatch(typeof(Oven), "Repair")] class TargetMovedToBase { static void Prefix() { } } //= throws error patch-target Oven::Repair
[HarmonyPatch(typeof(Oven), "Light")] class TargetOverloaded { static void Postfix() { } } //= throws error patch-ambiguous Oven::Light
[HarmonyPatch(typeof(Oven), "Light", new Type[0])] class OverloadWithoutParameters { static void Postfix() { } } //=
[HarmonyPatch(typeof(Oven), "Turn", typeof(int))] class OverloadByTypes { static void Postfix(int steps) { } } //=
[HarmonyPatch(typeof(Oven), "Bake", typeof(List<string>), typeof(Door.Hinge[]))] class OverloadByComposedTypes { static void Postfix(object hinges) { } } //=
[HarmonyPatch(typeof(Oven), "Fuel", typeof(int))] class TargetTypesChanged { static void Postfix() { } } //= throws error patch-target Oven::Fuel
[HarmonyPatch(typeof(Oven), "Cool", typeof(int))] class TargetTypeWidened { static void Postfix() { } } //=
[HarmonyPatch(typeof(Oven), "Fill", typeof(string))] class TargetTypeNowBase { static void Postfix() { } } //=
[HarmonyPatch(typeof(Oven), "Paint", typeof(Door))] class TargetTypeUnrelated { static void Postfix() { } } //= throws error patch-target Oven::Paint
[HarmonyPatch(typeof(Oven), "Sweep", new Type[0])] class TargetGainedOptional { static void Postfix() { } } //= throws error patch-target Oven::Sweep
[HarmonyPatch(typeof(Oven), "Swap", typeof(int))] class TargetTypeNowRef { static void Postfix() { } } //= throws error patch-target Oven::Swap
[HarmonyPatch(typeof(Oven), "Heat", new[] { typeof(int), typeof(string) }, new[] { ArgumentType.Normal, ArgumentType.Ref })] class TargetByRef { static void Postfix() { } } //=
[HarmonyPatch(typeof(Oven), "Size", MethodType.Getter)] class GetterKept { static void Postfix(int __result) { } } //=
[HarmonyPatch(typeof(Oven), "Depth", MethodType.Getter)] class PropertyGone { static void Postfix() { } } //= throws error patch-target Oven::get_Depth
[HarmonyPatch(typeof(Oven), "Width", MethodType.Setter)] class TargetSetterGone { static void Postfix() { } } //= throws error patch-target Oven::set_Width
[HarmonyPatch(typeof(Oven), MethodType.Constructor)] class ConstructorKept { static void Postfix() { } } //=
[HarmonyPatch(typeof(Oven), MethodType.Constructor, typeof(int))] class ConstructorGone { static void Postfix() { } } //= throws error patch-target Oven::.ctor
[HarmonyPatch(typeof(Oven), MethodType.StaticConstructor)] class StaticConstructorGone { static void Postfix() { } } //= throws error patch-target Oven::.cctor
[HarmonyPatch(typeof(Oven), "Glow", MethodType.Enumerator)] class IteratorKept { static void Postfix(bool __result) { } } //=
[HarmonyPatch(typeof(Cart), "Roll")] class TargetNowAbstract { static void Postfix() { } } //= throws error patch-target Cart::Roll
[HarmonyPatch("Oven, assembly_valheim", "Stoke")] class TargetClassByName { static void Postfix() { } } //= throws error patch-target Oven::Stoke
[HarmonyPatch(typeof(Oven))] [HarmonyPatch("Turn")] [HarmonyPatch(new[] { typeof(int) })] class MergedOnClass { static void Postfix() { } } //=
[HarmonyPatch(typeof(Oven))] class MergedWithMethod { [HarmonyPatch("Stoke"), HarmonyPrefix] static void Before() { } } //= throws error patch-target Oven::Stoke
[HarmonyPatch(typeof(Oven), "Stoke")] class MethodOverridesClass { [HarmonyPatch(typeof(Door), "Swing"), HarmonyPostfix] static void After() { } } //=
[HarmonyPatch(typeof(Oven))] class SeveralTargets { [HarmonyPatch("Stoke"), HarmonyPatch("Spare")] static void Postfix() { } } //= throws error patch-target Oven::Stoke
class InheritedAttribute : TargetGone { static void Prefix() { } } //= throws error patch-target Oven::Stoke
[HarmonyPatch(typeof(Oven), "Stoke")] class NoPatchMethod { static void Helper() { } } //=
[HarmonyPatch(typeof(Oven), "Stoke")] class ReversePatchGone { [HarmonyReversePatch] static void Copy(Oven oven) { } } //= throws error patch-target Oven::Stoke
class ClassWithoutAttribute { [HarmonyPatch(typeof(Oven), "Stoke")] static void Postfix() { } } //= warning patch-target Oven::Stoke
[HarmonyPatch(typeof(Oven), "Stoke")] class PrepareDecides { static bool Prepare() { return Kept is Door; } static void Postfix() { } } //= warning patch-target Oven::Stoke
[HarmonyPatch(typeof(Oven), "Stoke")] class PrepareAlwaysAgrees { static bool Prepare() { return true; } static void Postfix() { } } //= throws error patch-target Oven::Stoke
[HarmonyPatch(typeof(Oven), "Stoke")] class CleanupDropsIt { static Exception Cleanup() { return null; } static void Postfix() { } } //= warning patch-target Oven::Stoke
[HarmonyPatch] class ComputedTarget { static MethodBase TargetMethod() { return AccessTools.Method(typeof(Oven), "Spare"); } static void Postfix() { } } //=
[HarmonyPatch] class ComputedTargetGone { static MethodBase TargetMethod() { return AccessTools.Method(typeof(Oven), "Stoke"); } static void Postfix() { } } //= throws warning lookup Oven::Stoke

// Patches' parameters
[HarmonyPatch(typeof(Oven), "Heat")] class AllInjections { static void Prefix(Building __instance, ref int __result, object[] __args, MethodBase __originalMethod, bool __runOriginal, out int __state, object amount, string __1, int ___m_age) { __state = 0; Kept = new[] { __instance, amount, __1, ___m_age }; } } //=
[HarmonyPatch(typeof(Oven), "Open")] class ParameterRenamed { static void Prefix(int gap) { } } //= throws error patch-parameter Oven::Open
[HarmonyPatch(typeof(Oven), "Open")] class ParameterByIndex { static void Prefix([HarmonyArgument(0)] int any) { } } //=
[HarmonyPatch(typeof(Oven), "Open")] class ParameterByAttribute { static void Prefix([HarmonyArgument("gap")] int width) { } } //= throws error patch-parameter Oven::Open
[HarmonyPatch(typeof(Oven), "Heat")] class ParameterByMethodAttribute { [HarmonyArgument("amount", "heat")] static void Prefix(int heat) { } } //=
[HarmonyPatch(typeof(Oven), "Spare")] class DelegateInjected { [HarmonyDelegate(typeof(Oven), "Count")] delegate void Counter(); static void Prefix(Counter count) { } } //=
[HarmonyPatch(typeof(Oven), "Paint")] class ParameterOfAnotherType { static void Prefix(Door colour) { Kept = colour; } } //= warning patch-parameter Oven::Paint
[HarmonyPatch(typeof(Oven), "Paint")] class UnusedParameterOfAnotherType { static void Prefix(Door colour) { } } //=
[HarmonyPatch(typeof(Oven), "Spare")] class InjectedFieldGone { static void Prefix(int ___m_soot) { } } //= throws error patch-parameter Oven::m_soot
[HarmonyPatch(typeof(Oven), "Spare")] class InjectedFieldMovedToBase { static void Prefix(int ___m_floors) { } } //=
[HarmonyPatch(typeof(Oven), "Shut")] class ResultNowVoid { static void Postfix(bool __result) { } } //= throws error patch-parameter Oven::Shut
[HarmonyPatch(typeof(Oven), "Label")] class ResultChanged { static void Postfix(ref int __result) { } } //= throws error patch-parameter Oven::Label
[HarmonyPatch(typeof(Oven), "Weigh")] class ResultWidened { static void Postfix(int __result) { } } //= throws error patch-parameter Oven::Weigh
[HarmonyPatch(typeof(Oven), "Twin")] class ResultNowDerived { static void Postfix(Building __result) { } } //=
[HarmonyPatch(typeof(Oven), "Heat")] class ResultPassedThrough { static int Postfix(int any) { return any; } } //=
[HarmonyPatch(typeof(Oven), "Reset")] class InstanceOfStaticMethod { static void Postfix(Oven __instance) { Kept = __instance; } } //= warning patch-parameter Oven::Reset
[HarmonyPatch(typeof(Oven), "Spare")] class InjectedFieldOfAnotherType { static void Prefix(ref Door ___m_warmth) { Kept = ___m_warmth; } } //= warning patch-parameter Oven::m_warmth
class PatchByHand { static void Before(int gap) { } static void Run() { var open = AccessTools.Method(typeof(Oven), "Open"); Patcher.Patch(open, new HarmonyMethod(typeof(PatchByHand), "Before")); } } //= throws error patch-parameter Oven::Open

// Lookups
class FindsInheritedPrivate { static void Run() { Need(AccessTools.Method(typeof(Oven), "Creak")); Need(AccessTools.Field(typeof(Oven), "m_age")); Need(AccessTools.Method(typeof(Oven), "ToString")); } } //=
class FindsNoMethod { static void Run() { Need(AccessTools.Method(typeof(Oven), "Stoke")); } } //= throws warning lookup Oven::Stoke
class FindsNoMethodByText { static void Run() { Need(AccessTools.Method("Oven:Repair")); } } //= throws warning lookup Oven::Repair
class FindsNoOverload { static void Run() { Need(AccessTools.Method(typeof(Oven), "Swap", new[] { typeof(int) })); } } //= throws warning lookup Oven::Swap
class FindsOverloadByRef { static void Run() { Need(AccessTools.Method(typeof(Oven), "Heat", new[] { typeof(int), typeof(string).MakeByRefType() })); } } //=
class FindsTwoOverloads { static void Run() { Need(AccessTools.Method(typeof(Oven), "Turn")); } } //= throws warning lookup Oven::Turn
class FallsBackToNoParameters { static void Run() { Need(AccessTools.Method(typeof(Oven), "Light")); } } //=
class FindsNoDeclaredMethod { static void Run() { Need(AccessTools.DeclaredMethod(typeof(Oven), "Repair")); } } //= throws warning lookup Oven::Repair
class FindsNoField { static void Run() { Need(AccessTools.Field(typeof(Oven), "m_soot")); } } //= throws warning lookup Oven::m_soot
class FindsNoDeclaredField { static void Run() { Need(AccessTools.DeclaredField(typeof(Oven), "m_floors")); } } //= throws warning lookup Oven::m_floors
class FindsNoFieldRef { static void Run() { Need(AccessTools.FieldRefAccess<Oven, int>("m_soot")); } } //= throws warning lookup Oven::m_soot
class FindsNoSetter { static void Run() { Need(AccessTools.PropertySetter(typeof(Oven), "Width")); } } //= throws warning lookup Oven::Width
class FindsBaseConstructor { static void Run() { Need(AccessTools.Constructor(typeof(Oven), new[] { typeof(int) })); } } //=
class FindsNoInnerClass { static void Run() { Need(AccessTools.Inner(typeof(Oven), "Rack")); } } //= throws warning lookup Oven::Rack
class GetsNoConstructor { static void Run() { Need(typeof(Oven).GetConstructor(new[] { typeof(int) })); } } //= throws warning lookup Oven::.ctor
class GetsNoPublicMethod { static void Run() { Need(typeof(Oven).GetMethod("Whisper")); } } //= throws warning lookup Oven::Whisper
class GetsTwoOverloads { static void Run() { Need(typeof(Oven).GetMethod("Light")); } } //= throws warning lookup Oven::Light
class GetsPrivateField { static void Run() { Need(typeof(Oven).GetField("m_warmth", Private)); } } //=
class GetsNoInstanceMethod { static void Run() { Need(typeof(Oven).GetMethod("Clean", BindingFlags.Public | BindingFlags.Instance)); } } //= throws warning lookup Oven::Clean
class GetsNoProperty { static void Run() { Need(typeof(Oven).GetProperty("Depth")); } } //= throws warning lookup Oven::Depth
class NameNotLiteral { static void Run() { Need(AccessTools.Method(typeof(Oven), Kept is Door ? "Stoke" : "Spare")); } } //=
